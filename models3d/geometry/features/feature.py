"""A recognised feature: in its mesh's frame as it is found, and in the file's frame as it is reported."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.shapes.features import FeatureKind
from models3d.geometry.primitives import Surface, Vector


@dataclass(frozen=True, eq=False, kw_only=True)
class Form:
    kind: FeatureKind
    dimensions: Mapping[str, float] = field(default_factory=dict)
    """By the contract's field names, such as `counterbore.depth`. Those that end in `angle` are degrees."""
    center: Vector | None = None
    axis: Vector | None = None
    """A flat feature's is its outward normal."""
    directed: bool = False
    """Whether the sign of `axis` means anything."""
    direction: Vector | None = None
    through: bool | None = None
    one_round_end: bool | None = None
    square_ends: bool = False
    concave: bool | None = None


@dataclass(frozen=True, eq=False)
class Found:
    form: Form
    main: int
    """The patch that names it: a hole's narrowest wall, a slot's first end."""
    others: frozenset[int] = frozenset()

    @property
    def patches(self) -> frozenset[int]:
        return self.others | {self.main}


@dataclass(frozen=True, eq=False, kw_only=True)
class PlacedFeature(Form):
    part: int
    """The index in the scene."""
    triangle: int
    """The lowest of its main patch."""
    triangles: NDArray[np.int32]
    """All of them, ascending."""
    surface: Surface | None
    """Of the main patch; None for a freeform feature."""
    area: float
    """Of its triangles."""
    exact: bool
    residual: float | None
    part_size: float
    """The diagonal of its part, which sets how many digits of a position mean anything."""

    @property
    def is_bounded(self) -> bool:
        """A mesh's freeform area ends wherever the search for a shape gave up, so nothing is measured to it."""
        return self.exact or self.kind != "freeform"
