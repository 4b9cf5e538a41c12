"""What is checked: all files of a version as one scene, in millimetres with Z up. A part's index is its id."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.files.materials import Material, Texture
from meshcue.contract.message import Point
from meshcue.contract.quality.checks import MOST_PLACES, CheckPlace
from meshcue.contract.quality.profiles import Limits
from models3d.geometry.checks.slicer_bed import SlicerProject
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import NO_MATERIAL, Matrix, Mesh, Scene

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class File:
    scene: Scene
    stand: Matrix = field(default_factory=lambda: np.eye(4))
    """From the file's frame to the subject's: a turn and a scale."""
    slicer: SlicerProject | None = None


@dataclass(frozen=True, eq=False)
class Spot:
    part: int
    point: Floats
    """In the subject's frame."""
    weight: float = 0
    """Higher is worse."""
    value: float | None = None
    other: int | None = None
    bed_face: Floats | None = None


@dataclass(eq=False)
class Subject:
    files: Sequence[File]
    limits: Limits
    unit: str = "mm"
    """What lengths are called: `units` where nobody has said what they are."""
    together: bool = False
    """The files share one frame, so parts of different files can meet."""
    bed_faces: Mapping[int, Point] = field(default_factory=dict)
    """Outward normals in the file's frame, by part."""
    _shared: dict[object, Any] = field(default_factory=dict)

    def shared(self, build: Callable[["Subject"], T]) -> T:
        """Work that several checks need is done once."""
        if build not in self._shared:
            self._shared[build] = build(self)
        built: T = self._shared[build]
        return built

    @cached_property
    def scene(self) -> Scene:
        whole = Scene([], [])
        for file in self.files:
            _append(whole, file)
        return whole

    @cached_property
    def file_of(self) -> list[File]:
        """By part."""
        return [file for file in self.files for _ in file.scene.parts]

    @cached_property
    def parts(self) -> list[int]:
        """Without a slicer's helper volumes."""
        return [index for index, part in enumerate(self.scene.parts) if part.role == "model"]

    @cached_property
    def meshes(self) -> dict[int, Mesh]:
        """Each mesh once, by the first part that places it: a fault in it is mended once."""
        firsts = {self.scene.parts[part].mesh: part for part in reversed(self.parts)}
        return {part: self.mesh(part) for part in sorted(firsts.values())}

    def mesh(self, part: int) -> Mesh:
        return self.scene.meshes[self.scene.parts[part].mesh]

    def spot(self, part: int, point: Floats, weight: float = 0, value: float | None = None) -> Spot:
        """From a point in the frame of the part's mesh."""
        return Spot(part, place_points(self.scene.parts[part].placement, point), weight, value)

    def spot_on(self, part: int, triangle: int = 0, weight: float = 0, value: float | None = None) -> Spot:
        mesh = self.mesh(part)
        return self.spot(part, mesh.vertices[mesh.triangles[triangle]].mean(axis=0, dtype=np.float64), weight, value)

    def places(self, spots: Iterable[Spot], apart: float = 0) -> list[CheckPlace]:
        """The worst few. Of two on one part within `apart` of each other, the worse stands for both."""
        kept: list[Spot] = []
        for spot in sorted(spots, key=lambda spot: -spot.weight):
            alike = (other for other in kept if (other.part, other.other) == (spot.part, spot.other))
            if all(math.dist(other.point, spot.point) > apart for other in alike):
                kept.append(spot)
            if len(kept) == MOST_PLACES:
                break
        return [self._place(spot) for spot in kept]

    def _place(self, spot: Spot) -> CheckPlace:
        back = np.linalg.inv(self.file_of[spot.part].stand[:3, :3])
        linear, vertices = back @ self.scene.parts[spot.part].placement[:3, :3], self.mesh(spot.part).vertices
        # A millionth of the part is close enough to fly to and to mark.
        size = 1e3 * float(np.abs(linear).max() * np.ptp(vertices[:: len(vertices) // 64 + 1], axis=0).max())
        face = None if spot.bed_face is None else back @ spot.bed_face
        return CheckPlace(
            part_id=spot.part,
            point=rounding.coordinates(back @ spot.point, size),
            value=None if spot.value is None else rounding.significant(spot.value),
            other_part_id=spot.other,
            bed_face=None if face is None else rounding.coordinates(face / np.linalg.norm(face), 1e4),
        )


def textures_of(material: Material) -> dict[str, Texture]:
    return {name: value for name, value in vars(material).items() if isinstance(value, Texture)}


def _append(whole: Scene, file: File) -> None:
    scene, meshes, materials, images = file.scene, len(whole.meshes), len(whole.materials), len(whole.images)
    groups = len(whole.groups)
    for mesh in scene.meshes:
        own = mesh.triangle_materials
        if materials and own is not None:
            whole.meshes.append(replace(mesh, triangle_materials=np.where(own == NO_MATERIAL, own, own + materials)))
        else:
            whole.meshes.append(mesh)
    whole.parts.extend(
        replace(
            part,
            mesh=part.mesh + meshes,
            placement=file.stand @ part.placement,
            group=_moved(part.group, groups),
            material=_moved(part.material, materials),
        )
        for part in scene.parts
    )
    whole.groups.extend(replace(group, parent=_moved(group.parent, groups)) for group in scene.groups)
    for material in scene.materials:
        textures = textures_of(material).items()
        moved = {name: texture.model_copy(update={"image": texture.image + images}) for name, texture in textures}
        whole.materials.append(material.model_copy(update=moved))
    whole.images.extend(scene.images)


def _moved(index: int | None, by: int) -> int | None:
    return None if index is None else index + by
