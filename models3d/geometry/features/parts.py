"""The features of a placed part. What is recognised on a mesh is kept as long as the mesh, for all its placings."""

import threading
from collections import deque
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakKeyDictionary

import numpy as np

from models3d.geometry.anchors import check_triangle
from models3d.geometry.connectivity import connectivity
from models3d.geometry.enclosure import facing_out
from models3d.geometry.features.axes import unit
from models3d.geometry.features.feature import Found, PlacedFeature
from models3d.geometry.features.patches import Patches
from models3d.geometry.features.recogniser import Recogniser
from models3d.geometry.features.surroundings import recognise_around
from models3d.geometry.features.survey import Survey
from models3d.geometry.fitting import transformed
from models3d.geometry.placements import place_points, squared_scale
from models3d.geometry.primitives import Circle, Line, Surface, Vector
from models3d.geometry.scene import Matrix, Mesh, Scene
from models3d.geometry.scene_search import scene_search
from models3d.geometry.segmentation import may_be_exact, segment
from models3d.geometry.segmentation.neighbourhood import SMALL
from models3d.geometry.unstretching import unstretched
from models3d.workers import background

_NEIGHBOURHOODS_KEPT = 8
# Triangles. Up to here, segmenting a whole mesh takes seconds.
_SEGMENTED_AHEAD = 1_000_000


class _Known:
    """It must not refer to its mesh, or the mesh would never be freed."""

    def __init__(self) -> None:
        self.whole: Recogniser | None = None
        self.segmenting = threading.Lock()
        self.looking_ahead = False
        self.around: deque[tuple[Recogniser, Found]] = deque(maxlen=_NEIGHBOURHOODS_KEPT)


_known: WeakKeyDictionary[Mesh, _Known] = WeakKeyDictionary()
# The part that was last asked about, since each shell of a merged assembly asks for the features of them all.
_latest: WeakKeyDictionary[Scene, tuple[int, list[PlacedFeature]]] = WeakKeyDictionary()


def feature_at(scene: Scene, part: int, triangle: int) -> PlacedFeature:
    mesh, placement = _facing_out(scene, part)
    recogniser, found = _found_at(mesh, triangle)
    return _Placing(part, placement, scene_search(scene).size(part), mesh.brep is not None).feature(recogniser, found)


def surface_at(scene: Scene, part: int, triangle: int) -> Surface | None:
    """Of the triangle's own patch, such as a blind hole's floor, where the feature's is the hole's wall."""
    mesh, placement = _facing_out(scene, part)
    patches = _found_at(mesh, triangle)[0].survey.patches
    return _placed_surface(patches.patches[patches.of_triangle[triangle]].surface, placement)


def features_of(scene: Scene, part: int) -> list[PlacedFeature]:
    """All of them, by their first triangles. Each triangle is in one."""
    if scene not in _latest or _latest[scene][0] != part:
        mesh, placement = _facing_out(scene, part)
        recogniser = _whole(mesh)
        placing = _Placing(part, placement, scene_search(scene).size(part), mesh.brep is not None)
        found = dict.fromkeys(recogniser.feature_of(patch) for patch in range(len(recogniser.survey.patches.patches)))
        _latest[scene] = part, [placing.feature(recogniser, one) for one in found]
    return sorted(_latest[scene][1], key=lambda feature: feature.triangle)


def look_ahead(scene: Scene, feature: PlacedFeature) -> None:
    """Starts to segment the feature's part in the background, if it is large, so that later places need not wait.

    Not on a scan, where a glance is all that a place needs.
    """
    mesh, _ = _facing_out(scene, feature.part)
    known = _known.setdefault(mesh, _Known())
    if known.whole or known.looking_ahead or not SMALL < len(mesh.triangles) <= _SEGMENTED_AHEAD:
        return
    if feature.surface or (len(known.around) == 1 and may_be_exact(mesh, feature.triangle)):
        known.looking_ahead = True
        background.start(partial(_whole, mesh))


def _facing_out(scene: Scene, part: int) -> tuple[Mesh, Matrix]:
    """Some exporters wind every triangle backwards, which would make each hole a rod."""
    mesh, placement = unstretched(scene, part)
    return facing_out(mesh), placement


def _whole(mesh: Mesh) -> Recogniser:
    known = _known.setdefault(mesh, _Known())
    with known.segmenting:
        if known.whole is None:
            known.whole = Recogniser(Survey(connectivity(mesh), _all_patches(mesh)))
            known.around.clear()
    return known.whole


def _all_patches(mesh: Mesh) -> Patches:
    if mesh.brep is None:
        return segment(mesh)
    from models3d.geometry.brep.surfaces import patches_of

    return patches_of(mesh)


def _found_at(mesh: Mesh, triangle: int) -> tuple[Recogniser, Found]:
    check_triangle(mesh, triangle)
    known = _known.setdefault(mesh, _Known())
    if known.whole or mesh.brep is not None or len(mesh.triangles) <= SMALL:
        whole = _whole(mesh)
        return whole, whole.feature_of(int(whole.survey.patches.of_triangle[triangle]))
    for recogniser, found in known.around.copy():
        patch = int(recogniser.survey.patches.of_triangle[triangle])
        if patch in found.patches and recogniser.feature_of(patch) is found:
            return recogniser, found
    nearby = recognise_around(mesh, triangle)
    known.around.appendleft(nearby)
    return nearby


@dataclass(frozen=True)
class _Placing:
    part: int
    placement: Matrix
    size: float
    exact: bool

    def feature(self, recogniser: Recogniser, found: Found) -> PlacedFeature:
        survey, form = recogniser.survey, found.form
        main = survey.patches.patches[found.main]
        own = [index for index in found.patches if recogniser.feature_of(index) is found]
        triangles = np.sort(np.concatenate([survey.patches.patches[index].triangles for index in own]))
        scale = float(np.sqrt(squared_scale(self.placement[:3, :3])))
        placed = replace(
            form,
            dimensions={
                name: value * (1 if name.endswith("angle") else scale) for name, value in form.dimensions.items()
            },
            center=None if form.center is None else place_points(self.placement, form.center),
            axis=self._turned(form.axis, directed=form.directed),
            direction=self._turned(form.direction, directed=False),
        )
        return PlacedFeature(
            **vars(placed),
            part=self.part,
            triangle=int(main.triangles[0]),
            triangles=triangles,
            surface=_placed_surface(main.surface, self.placement),
            area=float(survey.links.areas[triangles].sum()) * scale**2,
            exact=self.exact,
            residual=None if main.residual is None or main.surface is None else main.residual * scale,
            part_size=self.size,
        )

    def _turned(self, vector: Vector | None, *, directed: bool) -> Vector | None:
        """Where the sign means nothing, the largest component is positive, so that equal features read the same."""
        if vector is None:
            return None
        turned = unit(self.placement[:3, :3] @ vector)
        return turned if directed or turned[np.abs(turned).round(4).argmax()] > 0 else -turned


def _placed_surface(surface: Surface | None, placement: Matrix) -> Surface | None:
    placed = surface and transformed(surface, placement)
    assert not isinstance(placed, Line | Circle)
    return placed
