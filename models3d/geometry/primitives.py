"""The ideal shapes that surfaces and edges are read as or fitted to. Directions are unit vectors."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
"""(3,)."""


@dataclass(frozen=True, eq=False)
class Plane:
    point: Vector
    normal: Vector


@dataclass(frozen=True, eq=False)
class Line:
    point: Vector
    axis: Vector


@dataclass(frozen=True, eq=False)
class Circle:
    center: Vector
    axis: Vector
    radius: float


@dataclass(frozen=True, eq=False)
class Sphere:
    center: Vector
    radius: float


@dataclass(frozen=True, eq=False)
class Cylinder:
    center: Vector
    """Any point of the axis."""
    axis: Vector
    radius: float


@dataclass(frozen=True, eq=False)
class Cone:
    apex: Vector
    axis: Vector
    """From the apex into the opening."""
    half_angle: float
    """Radians."""


@dataclass(frozen=True, eq=False)
class Torus:
    center: Vector
    axis: Vector
    major_radius: float
    minor_radius: float


Surface = Plane | Sphere | Cylinder | Cone | Torus
Primitive = Surface | Line | Circle

Kind = Literal["plane", "line", "circle", "sphere", "cylinder", "cone", "torus"]
KINDS: dict[type[Primitive], Kind] = {
    Plane: "plane",
    Line: "line",
    Circle: "circle",
    Sphere: "sphere",
    Cylinder: "cylinder",
    Cone: "cone",
    Torus: "torus",
}
