"""Where a version's files stand when they are shown together. This is for display and never reaches an answer."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from meshcue.contract.message import Bounds, Point
from reviews.models import Version, VersionFile
from reviews.projects.frames import millimetres

_GAP_MILLIMETRES = 20


@dataclass(frozen=True)
class Stand:
    """From a file's frame: scaled, turned about X by so many quarter turns, then moved."""

    scale: float = 1
    turns: int = 0
    offset: Point = (0, 0, 0)

    def apply(self, point: Sequence[float]) -> Point:
        x, y, z = (value * self.scale for value in point)
        for _ in range(self.turns % 4):
            y, z = -z, y
        return x + self.offset[0], y + self.offset[1], z + self.offset[2]

    def bounds(self, file: VersionFile) -> Bounds:
        low, high = file.artifact.bounds
        return union([(self.apply(low), self.apply(high))])

    def matrix(self) -> list[float]:
        """4 × 4, column-major."""
        linear = replace(self, offset=(0, 0, 0))
        columns = [(*linear.apply(axis), 0) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1))]
        return [value for column in (*columns, (*self.offset, 1)) for value in column]


def union(boxes: Sequence[Bounds]) -> Bounds:
    xs, ys, zs = zip(*(corner for box in boxes for corner in box), strict=True)
    return (min(xs), min(ys), min(zs)), (max(xs), max(ys), max(zs))


def aligned(files: Sequence[VersionFile], up: str) -> list[Stand]:
    """In the units of the first file that has some, with one up axis. Beside others, a unitless file counts as mm."""
    common = next(filter(None, map(millimetres, files)), 1)
    return [Stand((millimetres(file) or 1) / common, (file.up == "y") - (up == "y")) for file in files]


def common_units(files: Sequence[VersionFile]) -> str:
    return files[0].units if all(map(millimetres, files)) else "unspecified"


def stands(version: Version, files: Sequence[VersionFile]) -> list[Stand]:
    """Z-up. Side by side, the first file stays put and the others follow along X, on its floor."""
    upright = aligned(files, "z")
    if version.layout == Version.Layout.IN_PLACE:
        return upright
    boxes = [stand.bounds(file) for stand, file in zip(upright, files, strict=True)]
    common = next(filter(None, map(millimetres, files)), None)
    widest = max(high[0] - low[0] for low, high in boxes)
    # Unitless files that are under one unit wide are surely not in mm.
    gap = _GAP_MILLIMETRES / (common or 1) if common or widest >= 1 else widest / 5
    (edge, front, floor), (_, back, _) = boxes[0]
    placed = []
    for stand, (low, high) in zip(upright, boxes, strict=True):
        centring = (front + back) / 2 - (low[1] + high[1]) / 2
        placed.append(replace(stand, offset=(edge - low[0], centring, floor - low[2])))
        edge += high[0] - low[0] + gap
    return placed
