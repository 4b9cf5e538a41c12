"""Accessors as arrays: views onto the file's bytes wherever nothing has to be converted."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.gltf.buffers import Buffers
from models3d.geometry.formats.gltf.schema import Accessor, Document, Sparse, SparseValues, lookup
from models3d.geometry.refusals import malformed

Rows = NDArray[Any]
"""(count, components), in the file's own number type."""
Number = TypeVar("Number", bound=np.generic)

_TYPES: dict[int, np.dtype[Any]] = {
    code: np.dtype(name) for code, name in enumerate(("i1", "u1", "<i2", "<u2", "<i4", "<u4", "<f4"), start=5120)
}
_WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT2": 4, "MAT3": 9, "MAT4": 16}


def as_compact(rows: Rows, dtype: type[Number]) -> NDArray[Number]:
    """Contiguous and aligned, and copied only where it is not."""
    compact = np.ascontiguousarray(rows, dtype)
    return compact if compact.flags.aligned else compact.copy()


def as_floats(rows: Rows, normalized: bool) -> NDArray[np.float32]:
    floats = as_compact(rows, np.float32)
    if normalized and rows.dtype.kind != "f":
        floats /= np.iinfo(rows.dtype).max
        np.maximum(floats, -1, out=floats)
    return floats


def check_shape(rows: Rows, name: str, widths: tuple[int, ...], count: int = 0) -> None:
    if rows.shape[1] not in widths:
        raise malformed(f"Its {name} data has {rows.shape[1]} numbers an item instead of {widths[0]}.")
    if len(rows) < count:
        raise malformed(f"Its {name} data has {len(rows):,} items where {count:,} are needed.")


class Accessors:
    def __init__(self, document: Document, buffers: Buffers) -> None:
        self._document = document
        self._rows: dict[int, Rows] = {}
        self.buffers = buffers

    def __getitem__(self, index: int) -> Accessor:
        return lookup(self._document.accessors, index, "accessor")

    def rows(self, index: int, vertex_count: int = 0) -> Rows:
        """An accessor without a view is all zeros, and may be as long as the upload or as `vertex_count`."""
        if index not in self._rows:
            self._rows[index] = self._read(index, vertex_count)
        return self._rows[index]

    def count(self, index: int) -> int:
        """Checked against the file's bytes, unless that would mean decompressing or copying them."""
        accessor, views = self[index], self._document.buffer_views
        packed = accessor.buffer_view is not None and lookup(views, accessor.buffer_view, "buffer view").packed
        return accessor.count if packed or accessor.sparse else len(self.rows(index))

    def floats(self, index: int, name: str, width: int, count: int) -> NDArray[np.float32]:
        rows = self.rows(index, count)
        check_shape(rows, name, (width,), count)
        return as_floats(rows[:count], self[index].normalized)

    def _read(self, index: int, vertex_count: int) -> Rows:
        accessor = self[index]
        dtype, shape = _TYPES[accessor.component_type], (accessor.count, _WIDTHS[accessor.type])
        if accessor.buffer_view is not None:
            rows = self._strided(index, accessor.buffer_view, accessor.byte_offset, dtype, shape)
        elif accessor.count > max(vertex_count, self.buffers.upload_bytes):
            raise malformed(f"Accessor {index} counts {accessor.count:,} items, more than the file can hold.")
        else:
            rows = np.broadcast_to(np.zeros(1, dtype), shape)
        return self._with_sparse(index, rows, accessor.sparse) if accessor.sparse else rows

    def _strided(self, index: int, view: int, offset: int, dtype: np.dtype[Any], shape: tuple[int, int]) -> Rows:
        data = self.buffers.view(view)
        count, width = shape
        size = width * dtype.itemsize
        stride = self._document.buffer_views[view].byte_stride or size
        if stride < size:
            raise malformed(f"Accessor {index} has items of {size} bytes, but they are only {stride} bytes apart.")
        if count == 0:
            return np.empty(shape, dtype)
        if offset + stride * (count - 1) + size > len(data):
            raise malformed(f"Accessor {index} counts {count:,} items, more than its {len(data):,} bytes can hold.")
        return np.ndarray(shape, dtype, data, offset, (stride, dtype.itemsize))

    def _with_sparse(self, index: int, base: Rows, sparse: Sparse) -> Rows:
        def read(part: SparseValues, dtype: np.dtype[Any], width: int) -> Rows:
            return self._strided(index, part.buffer_view, part.byte_offset, dtype, (sparse.count, width))

        places = read(sparse.indices, _TYPES[sparse.indices.component_type], 1)[:, 0]
        values = read(sparse.values, base.dtype, base.shape[1])
        if len(places) and places.max() >= len(base):
            raise malformed(f"Accessor {index} has a sparse index out of range: {places.max():,} of {len(base):,}.")
        self.buffers.spend(base.nbytes + values.nbytes)
        rows = base.copy()
        rows[places] = values
        return rows
