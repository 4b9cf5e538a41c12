"""One primitive's triangles and vertex attributes, whether they lie in accessors or in a Draco stream."""

from dataclasses import dataclass
from typing import Any

import DracoPy
import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.gltf.accessors import Accessors, Rows, as_compact, as_floats, check_shape
from models3d.geometry.formats.gltf.schema import Primitive
from models3d.geometry.refusals import check_triangles, malformed
from models3d.geometry.scene import Triangles

POINTS, LINES, LINE_LOOP, LINE_STRIP, TRIANGLES, TRIANGLE_STRIP, TRIANGLE_FAN = range(7)
_DRACO_TYPES = {1: np.int8, 2: np.uint8, 3: np.int16, 4: np.uint16}


def shape_count(primitive: Primitive, accessors: Accessors) -> int:
    """How many points, lines or triangles it draws, found without building them."""
    if "POSITION" not in primitive.attributes:
        return 0
    index = primitive.attributes["POSITION"] if primitive.indices is None else primitive.indices
    count = accessors[index].count if primitive.draco else accessors.count(index)
    by_mode = (count, count // 2, count, count - 1, count // 3, count - 2, count - 2)
    return max(by_mode[primitive.mode], 0)


@dataclass(slots=True, eq=False)
class Vertices:
    """The attributes of a primitive, of which only the `used` rows are ever converted."""

    primitive: Primitive
    accessors: Accessors
    decoded: dict[str, Rows]
    count: int
    used: slice | NDArray[np.int32]

    def attribute(self, name: str, *widths: int) -> NDArray[np.float32] | None:
        index = self.primitive.attributes.get(name)
        return None if index is None else self._floats(index, name, widths, self.decoded.get(name))

    def displacement(self, target: dict[str, int], name: str) -> NDArray[np.float32] | None:
        return self._floats(target[name], f"morph {name}", (3,), None) if name in target else None

    def _floats(self, index: int, name: str, widths: tuple[int, ...], rows: Rows | None) -> NDArray[np.float32]:
        if rows is None:
            rows = self.accessors.rows(index, self.count)
        check_shape(rows, name, widths, self.count)
        return as_floats(rows[self.used], self.accessors[index].normalized)


class Primitives:
    def __init__(self, accessors: Accessors) -> None:
        self._accessors = accessors
        self._streams: dict[int, Any] = {}
        self._draco_triangles = 0

    def read(self, primitives: list[Primitive]) -> tuple[Vertices, list[Triangles]]:
        """Primitives with the same attributes, as the vertices that they use and each one's triangles over those."""
        first = primitives[0]
        decoded = self._draco_attributes(first)
        positions = decoded["POSITION"] if "POSITION" in decoded else self._accessors.rows(first.attributes["POSITION"])
        used, triangles = _narrowed([self._triangles(one, len(positions)) for one in primitives], len(positions))
        return Vertices(first, self._accessors, decoded, len(positions), used), triangles

    def _triangles(self, primitive: Primitive, vertex_count: int) -> Rows:
        if primitive.draco:
            faces: Rows = self._stream(primitive.draco.buffer_view).faces
            return faces
        if primitive.indices is None:
            indices: Rows = np.arange(vertex_count, dtype=np.int32)
        else:
            rows = self._accessors.rows(primitive.indices)
            if rows.dtype.kind == "f" or rows.shape[1] != 1:
                raise malformed(f"Accessor {primitive.indices} is used for indices, but does not hold single integers.")
            indices = rows[:, 0]
        if primitive.mode == TRIANGLES:
            return indices[: len(indices) // 3 * 3].reshape(-1, 3)
        if primitive.mode == TRIANGLE_FAN:
            return np.column_stack((indices[1:-1], indices[2:], np.full_like(indices[2:], indices[0])))
        strip = np.column_stack((indices[:-2], indices[1:-1], indices[2:]))
        strip[1::2] = strip[1::2, [0, 2, 1]]
        return strip

    def _draco_attributes(self, primitive: Primitive) -> dict[str, Rows]:
        if primitive.draco is None:
            return {}
        stream = self._stream(primitive.draco.buffer_view)
        stored = {one["unique_id"]: one for one in stream.attributes if one["data"] is not None}
        found = {name: _as_stored(stored[key]) for name, key in primitive.draco.attributes.items() if key in stored}
        if "POSITION" not in found:
            raise malformed(f"The Draco data of buffer view {primitive.draco.buffer_view} has no positions.")
        return found

    def _stream(self, view: int) -> Any:
        if view not in self._streams:
            data = self._accessors.buffers.view(view).tobytes()
            try:
                stream = DracoPy.decode(data)
            except Exception:  # The binding raises types of its own, and whatever the C++ library throws.
                stream = None
            if not isinstance(stream, DracoPy.DracoMesh) or not len(stream.faces):
                raise malformed(f"The Draco data of buffer view {view} is damaged.")
            # The accessors' counts, which the limit was checked against, do not bind the stream.
            self._draco_triangles += len(stream.faces)
            check_triangles(self._draco_triangles)
            self._streams[view] = stream
        return self._streams[view]


def _as_stored(attribute: dict[str, Any]) -> Rows:
    """DracoPy widens integers, some of them to floats, which would hide the range that normalises them."""
    rows: Rows = attribute["data"]
    return rows.astype(_DRACO_TYPES.get(attribute["data_type"], rows.dtype), copy=False)


def _narrowed(triangles: list[Rows], vertex_count: int) -> tuple[slice | NDArray[np.int32], list[Triangles]]:
    """Keeps no more vertices than there are corners, so that meshes sharing one big accessor do not each copy it."""
    joined = triangles[0] if len(triangles) == 1 else np.concatenate(triangles)
    # On a small array, argmin and argmax take a fraction of the time of min and max.
    low, high = joined.item(joined.argmin()), joined.item(joined.argmax())
    if low < 0 or high >= vertex_count:
        raise malformed(f"A vertex index is out of range: {low if low < 0 else high:,} of {vertex_count:,}.")
    corners = as_compact(joined.view(np.int32) if joined.itemsize == 4 else joined, np.int32)
    used: slice | NDArray[np.int32]
    if high - low < corners.size:
        used, corners = slice(low, high + 1), corners - low if low else corners
    else:
        used, renumbered = np.unique(corners, return_inverse=True)
        corners = renumbered.astype(np.int32).reshape(-1, 3)
    return used, [corners] if len(triangles) == 1 else np.split(corners, np.cumsum([*map(len, triangles[:-1])]))
