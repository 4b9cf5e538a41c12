"""What the parts of an artifact are made of, as far as that is quick to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from meshcue.contract import rounding
from meshcue.contract.operations.describe import PartMass
from meshcue.contract.shapes.features import ListedFeature
from models3d.tasks import scenes

if TYPE_CHECKING:
    from models3d.geometry.scene import Scene


@dataclass(frozen=True)
class Effort:
    """The most that one answer takes on. Triangles count once however often their mesh is placed."""

    parts: int
    feature_triangles: int
    mass_triangles: int
    members: int
    """Listed for one pattern."""


@dataclass(frozen=True)
class Surveyed:
    features: list[ListedFeature] | None
    """None past the effort allowed."""
    masses: dict[int, PartMass]
    """By the part's index."""
    repeats: bool = False
    """Some parts repeat an earlier one's name and shape, and their features were left out."""


def survey(
    artifact: str, first_part_id: int, parts: Sequence[int] | None, weighed: Sequence[int], effort: Effort
) -> Surveyed:
    """The features of `parts`, or of all, and the masses of those that are `weighed`."""
    from models3d.geometry.features.describing import patterns
    from models3d.geometry.features.parts import features_of

    scene = scenes.warm(artifact)
    if parts is None:
        parts = [index for index, part in enumerate(scene.parts) if part.role == "model"]
    distinct = _distinct(scene, parts)
    meshes = {scene.parts[index].mesh for index in distinct}
    triangles = sum(len(scene.meshes[mesh].triangles) for mesh in meshes)
    if len(meshes) > effort.parts or triangles > effort.mass_triangles:
        return Surveyed(None, {})
    masses = {index: _mass(scene, index) for index in weighed}
    if len(distinct) > effort.parts or triangles > effort.feature_triangles:
        return Surveyed(None, masses)
    found = (feature for index in distinct for feature in features_of(scene, index))
    return Surveyed(patterns(found, first_part_id, effort.members), masses, len(distinct) < len(parts))


def _distinct(scene: "Scene", parts: Sequence[int]) -> list[int]:
    """The first of the parts that have one name, mesh and scale."""
    from models3d.geometry.placements import stack_placements

    linear = stack_placements([scene.parts[index] for index in parts])[:, :3, :3]
    firsts: dict[tuple[str, int, bytes], int] = {}
    for index, stretch in zip(parts, (linear.transpose(0, 2, 1) @ linear).round(5) + 0.0, strict=True):
        firsts.setdefault((scene.parts[index].name, scene.parts[index].mesh, stretch.tobytes()), index)
    return list(firsts.values())


def _mass(scene: "Scene", part: int) -> PartMass:
    from models3d.geometry.mass import mass_of

    mass = mass_of(scene, part)
    longest, middle, shortest = (rounding.significant(side) for side in mass.size)
    return PartMass(
        area=rounding.significant(mass.area),
        volume=None if mass.volume is None else rounding.significant(mass.volume),
        center_of_mass=None if mass.center is None else rounding.coordinates(mass.center, longest * 1000),
        oriented_size=(longest, middle, shortest if shortest > 1e-6 * longest else 0),
    )
