"""The outcome of matching two versions."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models3d.geometry.matching.bodies import Body
from models3d.geometry.placements import squared_scale
from models3d.geometry.scene import Matrix


@dataclass(frozen=True, eq=False)
class Pair:
    old: Body
    new: Body
    motion: Matrix
    """From old to new in the common frame. It also scales, where the whole part was scaled."""
    rest: Matrix
    """What `motion` would be had nothing moved."""
    same_mesh: bool
    """The same triangles in the same order, which `transform` lays on each other."""
    agreement: float = 1
    """The sampled share of the surfaces that `transform` lays on each other. A small edit may leave it at 1."""
    error: float = 0
    """How far a fitted `transform` may be off, in the new file's units."""
    with_model: bool = False
    """It moved, but only as the whole model did."""
    rivals: tuple[Body, ...] = ()
    """Equal new bodies that it may just as well have become."""

    @cached_property
    def transform(self) -> Matrix:
        """From the old file's coordinates to the new file's."""
        return np.asarray(np.linalg.solve(self.new.frame, self.motion @ self.old.frame), np.float64)

    @cached_property
    def conversion(self) -> Matrix:
        """Likewise, for units and up axis alone."""
        return np.asarray(np.linalg.solve(self.new.frame, self.rest @ self.old.frame), np.float64)

    @property
    def unit_scale(self) -> float:
        """New file's units in one of the old file's."""
        return float(self.old.frame[0, 0] / self.new.frame[0, 0])

    @property
    def growth(self) -> float:
        """1 unless the whole part was scaled."""
        return round(float(np.sqrt(squared_scale(self.motion[:3, :3]))), 5)

    @property
    def moved(self) -> bool:
        return self.motion is not self.rest

    @property
    def identical(self) -> bool:
        return self.same_mesh and not self.moved

    @property
    def renamed(self) -> bool:
        return self.old.name != self.new.name


@dataclass(frozen=True, eq=False)
class Matching:
    pairs: list[Pair]
    """A body is in several where parts were fused into it, or it was cut into parts."""
    removed: list[Body]
    added: list[Body]

    def pairs_at(self, file: int, part: int, triangle: int) -> list[Pair]:
        """Of the old body that has this triangle."""
        return [pair for pair in self.pairs_of(file, part) if pair.old.holds(triangle)]

    def pairs_of(self, file: int, part: int) -> list[Pair]:
        """Of an old part, or of its shells."""
        return self._by_old_part.get((file, part), [])

    def old_body(self, file: int, part: int, triangle: int) -> Body:
        return _holding([pair.old for pair in self.pairs_of(file, part)] + self.removed, file, part, triangle)

    def new_body(self, file: int, part: int, triangle: int) -> Body:
        return _holding([pair.new for pair in self.pairs] + self.added, file, part, triangle)

    @cached_property
    def _by_old_part(self) -> dict[tuple[int, int], list[Pair]]:
        found = defaultdict(list)
        for pair in self.pairs:
            found[pair.old.file, pair.old.part].append(pair)
        return found


def _holding(bodies: list[Body], file: int, part: int, triangle: int) -> Body:
    return next(body for body in bodies if (body.file, body.part) == (file, part) and body.holds(triangle))
