"""From patches to features. Each patch is worked out when it is asked for, so one mark looks at little of a part."""

from collections.abc import Iterator

from models3d.geometry.features.bosses import boss_from
from models3d.geometry.features.chamfers import chamfer_from
from models3d.geometry.features.feature import Found
from models3d.geometry.features.fillets import fillet_from
from models3d.geometry.features.holes import hole_from
from models3d.geometry.features.plain import flat_from, plain_from
from models3d.geometry.features.slots import slot_from
from models3d.geometry.features.square_slots import square_slot_from
from models3d.geometry.features.survey import Region, Survey
from models3d.geometry.primitives import Cone, Cylinder, Plane, Sphere, Torus

_OF_SEVERAL_PATCHES = (hole_from, slot_from, boss_from, square_slot_from)
_OF_ONE_PATCH = (flat_from, fillet_from, chamfer_from)
# The farthest wall from a bore: its chamfer, a shoulder, a fillet, the counterbore and that one's chamfer.
_FARTHEST_WALL = 5


class Recogniser:
    def __init__(self, survey: Survey) -> None:
        self.survey = survey
        self._grown: dict[int, Found | None] = {}
        self._owners: dict[int, Found] = {}

    def feature_of(self, patch: int) -> Found:
        if patch not in self._owners:
            region = self.survey.region(patch)
            alone = (found for recognise in _OF_ONE_PATCH if (found := recognise(region)))
            self._owners[patch] = self._claim(region) or next(alone, None) or plain_from(region)
        return self._owners[patch]

    def _claim(self, region: Region) -> Found | None:
        """The hole, slot or boss that has this wall. A narrower bore claims a wider one as its counterbore."""
        if region.surface is None or isinstance(region.surface, Torus):
            return None
        for seed in sorted(_cylinders_near(region), key=_narrowness):
            found = self._grow(seed)
            if not found or region.index not in found.patches:
                continue
            if seed is region or found.form.kind != "hole" or self.feature_of(seed.index) is found:
                return found
        if isinstance(region.surface, Plane) and not region.is_crowded:
            # A floor is found from one of its walls.
            walls = [edge.other for edge in region.borders if edge.other and edge.is_concave]
            for seed in [region, *walls[:1]] if len(walls) > 1 else ():
                found = self._grow(seed) if isinstance(seed.surface, Plane) else None
                if found and region.index in found.patches:
                    return found
        return None

    def _grow(self, seed: Region) -> Found | None:
        if seed.index not in self._grown:
            found = next((found for recognise in _OF_SEVERAL_PATCHES if (found := recognise(seed))), None)
            # Every end and wall of a slot gives the same one.
            self._grown[seed.index] = found and self._grown.setdefault(found.main, found)
        return self._grown[seed.index]


def _narrowness(seed: Region) -> tuple[float, int]:
    assert isinstance(seed.surface, Cylinder)
    return seed.surface.radius, int(seed.triangles[0])


def _cylinders_near(region: Region) -> Iterator[Region]:
    """Itself, those that it touches, and those that rings of a profile lead to."""
    seen, front = {region}, [region]
    for step in range(_FARTHEST_WALL + 1):
        yield from (member for member in front if isinstance(member.surface, Cylinder))
        following = []
        for member in front:
            if isinstance(member.surface, Plane) and member.is_crowded:
                continue
            touches_any = step == 0 and isinstance(member.surface, Plane | Cone | Sphere)
            for other in member.neighbours if touches_any else member.rings_beside:
                if other not in seen and other.surface is not None:
                    seen.add(other)
                    following.append(other)
        front = following
