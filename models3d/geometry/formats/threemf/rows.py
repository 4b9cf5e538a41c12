"""The vertices and triangles of all the meshes in one model part, as two growing tables."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.formats.threemf.markup import Attributes, number, whole_number
from models3d.geometry.formats.threemf.paint import painted_filament
from models3d.geometry.refusals import check_triangles, malformed

UNSET = -1
LARGEST_INDEX = 2**31 - 1
VERTEX_COLUMNS = ("x", "y", "z")
TRIANGLE_COLUMNS = ("v1", "v2", "v3", "pid", "p1", "p2", "p3", "paint_color")
"""The first three are required; the rest are a triangle's extras."""
PRUSA_PAINT = "mmu_segmentation"

_PRUSA_PAINT_NAME = f"http://schemas.slic3r.org/3mf/2017/06 {PRUSA_PAINT}"
_NO_EXTRAS = (UNSET,) * 5
_WAITING_NUMBERS = 1 << 16


class Table:
    """Rows come singly from the XML parser, and as arrays from the bulk reader."""

    def __init__(self, dtype: type, width: int) -> None:
        self.count = 0
        self._dtype, self._width = dtype, width
        self._pieces: list[NDArray[Any]] = []
        self._waiting: list[float] = []

    def append(self, row: tuple[float, ...]) -> None:
        self._waiting += row
        self.count += 1
        if len(self._waiting) > _WAITING_NUMBERS:
            self._flush()

    def extend(self, rows: NDArray[Any]) -> None:
        self._flush()
        self._pieces.append(rows)
        self.count += len(rows)

    def take_all(self) -> NDArray[Any]:
        self._flush()
        pieces, self._pieces = self._pieces, []
        return np.concatenate([np.empty((0, self._width), self._dtype), *pieces])

    def _flush(self) -> None:
        if self._waiting:
            self._pieces.append(np.array(self._waiting, self._dtype).reshape(-1, self._width))
            self._waiting = []


@dataclass
class Totals:
    """Of the model parts that were read before."""

    vertices: int = 0
    triangles: int = 0


class Rows:
    def __init__(self, earlier: Totals) -> None:
        self.vertices = Table(np.float64, 3)
        self.triangles = Table(np.int32, 3)
        self._earlier = earlier
        # Most files have no extras, so only the triangles that have some get a row, which starts with their number.
        self._extras = Table(np.int32, 1 + len(_NO_EXTRAS))

    def add_vertex(self, attributes: Attributes) -> None:
        try:
            row: tuple[float, ...] = float(attributes["x"]), float(attributes["y"]), float(attributes["z"])
        except (KeyError, ValueError):
            row = tuple(number(attributes.get(name), f"A vertex's {name}") for name in VERTEX_COLUMNS)
        self.vertices.append(row)

    def add_triangle(self, attributes: Attributes) -> None:
        try:
            row: tuple[int, ...] = int(attributes["v1"]), int(attributes["v2"]), int(attributes["v3"])
        except (KeyError, ValueError):
            row = tuple(whole_number(attributes.get(name), f"A triangle's {name}") for name in TRIANGLE_COLUMNS[:3])
        if min(row) < 0 or max(row) > LARGEST_INDEX:
            raise malformed("A triangle's vertex index is out of range.")
        if len(attributes) > 3:
            paint = attributes.get("paint_color") or attributes.get(_PRUSA_PAINT_NAME)
            properties = (optional_index(attributes.get(name)) for name in TRIANGLE_COLUMNS[3:-1])
            self._extras.append((self.triangles.count, *properties, painted_filament(paint) if paint else UNSET))
        self.triangles.append(row)

    def add_triangles(self, rows: NDArray[np.int32]) -> None:
        """With three columns, or with all."""
        if rows.shape[1] > 3:
            chosen = np.flatnonzero((rows[:, 3:] != UNSET).any(axis=1)).astype(np.int32)
            self._extras.extend(np.column_stack([chosen + self.triangles.count, rows[chosen, 3:]]))
        self.triangles.extend(np.ascontiguousarray(rows[:, :3]))

    def check_limits(self) -> None:
        check_triangles(self._earlier.triangles + self.triangles.count)
        if self._earlier.vertices + self.vertices.count > 3 * limits.STORED_TRIANGLES:
            cause = f"It holds more than {3 * limits.STORED_TRIANGLES:,} vertices."
            raise MeshCueError(Code.MODEL_LIMIT, cause, "Decimate it, or export it with a coarser tolerance.")

    def finish(self) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int32] | None]:
        """The vertices, the triangles, and (m, 5) extras if any triangle has some."""
        self._earlier.vertices += self.vertices.count
        self._earlier.triangles += self.triangles.count
        extras = None
        if self._extras.count:
            sparse = self._extras.take_all()
            extras = np.full((self.triangles.count, len(_NO_EXTRAS)), UNSET, np.int32)
            extras[sparse[:, 0]] = sparse[:, 1:]
        return self.vertices.take_all(), self.triangles.take_all(), extras


def optional_index(text: str | None) -> int:
    """For a reference to a colour, where a bad value costs the colour but not the model."""
    try:
        index = int(text) if text else UNSET
    except ValueError:
        return UNSET
    return index if 0 <= index <= LARGEST_INDEX else UNSET
