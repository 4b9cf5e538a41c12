"""What one model part of a package says, before anything in it is resolved."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.files.materials import Role
from models3d.geometry.formats.threemf.rows import UNSET, Table
from models3d.geometry.scene import Matrix


@dataclass(frozen=True, eq=False)
class Reference:
    """A build item or a component."""

    object_id: int
    path: str | None
    transform: Matrix
    """Its translation is in the units of the document that it stands in."""
    printable: bool = True
    """False for a build item that a slicer has switched off."""


@dataclass(eq=False)
class Object:
    id: int
    name: str
    property_group: int = UNSET
    property_index: int = UNSET
    vertex_start: int = 0
    vertex_end: int = 0
    triangle_start: int = 0
    triangle_end: int = 0
    beams: int = 0
    role: Role = "model"
    components: list[Reference] = field(default_factory=list)


@dataclass(eq=False)
class PropertyGroup:
    kind: str
    """Its element's name, such as `colorgroup`."""
    attributes: dict[str, str]
    rows: Table
    """For the kinds that can be very long: a colour or a texture coordinate a row."""
    entries: list[dict[str, str]] = field(default_factory=list)
    """For the other kinds: the attributes of each child."""


@dataclass(eq=False)
class Document:
    millimetres: float | None = None
    """In one unit, where it states one."""
    objects: dict[int, Object] = field(default_factory=dict)
    items: list[Reference] = field(default_factory=list)
    property_groups: dict[int, PropertyGroup] = field(default_factory=dict)
    textures: dict[int, dict[str, str]] = field(default_factory=dict)
    vertices: NDArray[np.float64] = field(default_factory=lambda: np.empty((0, 3)))
    """Of all its objects, as are the triangles."""
    triangles: NDArray[np.int32] = field(default_factory=lambda: np.empty((0, 3), np.int32))
    extras: NDArray[np.int32] | None = None
    """(m, 5): `pid`, `p1`, `p2`, `p3` and the painted filament, or UNSET."""
