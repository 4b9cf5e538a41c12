"""What every reader produces and every measurement starts from."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.materials import Material, Role
from meshcue.contract.notices import Notice

Points = NDArray[np.floating[Any]]
"""(n, 3), float32 or float64."""
Triangles = NDArray[np.int32]
"""(m, 3) vertex indices, counter-clockwise seen from outside."""
Matrix = NDArray[np.float64]
"""(4, 4), acting on column vectors."""
Colors = NDArray[np.uint8]
"""(k, 4): sRGB and alpha."""

NO_MATERIAL = -1


@dataclass(frozen=True, eq=False)
class Mesh:
    """One shape in its own frame, stored once however often it is placed.

    Triangles keep the file's order and corner order, zero-area ones included: marks refer to them by index.
    Vertices keep the file's precision, and may repeat a position where another attribute differs.
    """

    vertices: Points
    triangles: Triangles
    normals: NDArray[np.float32] | None = None
    """(n, 3) unit vectors for shading, where the file or the B-rep has them."""
    uvs: NDArray[np.float32] | None = None
    """(n, 2), with (0, 0) at the image's top left."""
    second_uvs: NDArray[np.float32] | None = None
    vertex_colors: Colors | None = None
    triangle_colors: Colors | None = None
    """Alpha 0 means that the triangle has no colour of its own. Otherwise it replaces the material's colour."""
    triangle_materials: NDArray[np.int32] | None = None
    """(m,) indices into `Scene.materials`; NO_MATERIAL takes the part's."""
    triangle_faces: NDArray[np.int32] | None = None
    """(m,) for CAD: the index of each triangle's B-rep face."""
    brep: bytes | None = None
    """For CAD: the exact shape in the mesh's frame and units. Only `geometry.brep` reads it."""


@dataclass(frozen=True, eq=False)
class Part:
    """A mesh placed in the file's frame."""

    name: str
    """Empty where the file gives none: the version then names the part after its file."""
    mesh: int
    placement: Matrix = field(default_factory=lambda: np.eye(4))
    """With every ancestor's transform applied. A mirroring one leaves the outside outside."""
    group: int | None = None
    material: int | None = None
    role: Role = "model"
    plate: int | None = None
    """In a slicer project, counted from 1."""


@dataclass(frozen=True)
class Group:
    """An assembly or node that holds parts and other groups. A parent comes before its children."""

    name: str
    parent: int | None = None


@dataclass(frozen=True)
class Image:
    """A picture that browsers can decode: PNG, JPEG or WebP."""

    data: bytes
    media_type: str
    width: int
    height: int
    name: str = field(default="", compare=False)
    """Its path or name in the model, for messages."""


@dataclass(frozen=True, eq=False)
class Scene:
    """A whole file. Nothing in it depends on the file's name, because equal bytes share one artifact."""

    meshes: list[Mesh]
    parts: list[Part]
    groups: list[Group] = field(default_factory=list)
    materials: list[Material] = field(default_factory=list)
    images: list[Image] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)

    def outermost_groups(self) -> list[int]:
        """For each group, the one without a parent that holds it. In a slicer project, that is its object."""
        roots: list[int] = []
        for index, group in enumerate(self.groups):
            roots.append(index if group.parent is None else roots[group.parent])
        return roots
