"""A block with a row of details on its top face, and the features that it must be found to have."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Detail:
    kind: str
    """A key of `details.DETAILS`."""
    at: tuple[float, float]
    sizes: dict[str, float]


@dataclass(frozen=True)
class Design:
    size: tuple[float, float, float]
    """The block runs from the origin in x and y, and down from z = 0."""
    details: tuple[Detail, ...] = ()
    edges: str = "sharp"
    """`fillet` or `chamfer` on the upright edge at the origin, or `rounded` all over."""
    edge_size: float = 1
    halves: bool = False
    """Closed faces are split in two, as most CAD programs write them."""
    shift: tuple[float, float, float] = (0, 0, 0)
    degrees: float = 0
    about: tuple[float, float, float] = (0, 0, 1)


@dataclass(frozen=True)
class Expected:
    """In the block's frame."""

    point: tuple[float, float, float]
    """On one of its walls."""
    kind: str
    dimensions: dict[str, float] = field(default_factory=dict)
    through: bool | None = None
    center: tuple[float, float, float] | None = None
    axis: tuple[float, float, float] | None = None
    again: bool = False
    """Another wall of the feature before it."""
