"""Tables whose rows hold numbers and counted lists of numbers, as PLY and binary OFF store them."""

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import MeshCueError
from models3d.geometry.formats.decimals import Offsets
from models3d.geometry.formats.words import ranges
from models3d.geometry.refusals import malformed

Buffer = NDArray[np.uint8]


@dataclass(frozen=True)
class Property:
    name: str
    item: np.dtype[Any]
    counter: np.dtype[Any] | None = None
    """For a list: the type of the count before it."""


@dataclass(frozen=True, eq=False)
class Column:
    values: NDArray[Any]
    """For a list: the items of every row in turn."""
    sizes: Offsets | None = None


def read_records(
    data: Buffer, start: int, count: int, properties: list[Property], what: str
) -> tuple[dict[str, Column], int]:
    """The columns by name, and where the table ends. `what` names a row in messages."""
    smallest = sum((entry.counter or entry.item).itemsize for entry in properties)
    if count * smallest > len(data) - start:
        raise _cut_off(count, what)
    if not smallest:
        return {}, start
    lists = [entry for entry in properties if entry.counter]
    # Nearly every file gives all rows the first one's sizes, and can then be read in place.
    first_sizes, first_end = _walk(data, start, min(count, 1), properties, what)
    if count and start + count * (first_end - start) <= len(data):
        columns = _uniform_columns(data, start, count, first_end - start, properties, first_sizes[0].tolist())
        if columns is not None:
            return columns, start + count * (first_end - start)

    sizes, end = _walk(data, start, count, properties, what)
    row_bytes = smallest + sizes @ np.array([entry.item.itemsize for entry in lists], np.intp)
    offsets = start + np.cumsum(row_bytes) - row_bytes
    columns, list_sizes = {}, iter(sizes.T)
    for entry in properties:
        width = entry.item.itemsize
        own_sizes = next(list_sizes) if entry.counter else np.ones(count, np.intp)
        offsets += entry.counter.itemsize if entry.counter else 0
        places = ranges(np.zeros(count, np.intp), own_sizes) * width + np.repeat(offsets, own_sizes)
        everywhere: NDArray[Any] = np.ndarray(max(len(data) - width + 1, 0), entry.item, data, strides=1)
        columns[entry.name] = Column(everywhere[places], own_sizes if entry.counter else None)
        offsets += own_sizes * width
    return columns, end


def _uniform_columns(
    data: Buffer, offset: int, count: int, row_bytes: int, properties: list[Property], first_sizes: list[int]
) -> dict[str, Column] | None:
    columns, sizes = {}, iter(first_sizes)
    for entry in properties:
        size = next(sizes) if entry.counter else 1
        if entry.counter:
            if (np.ndarray(count, entry.counter, data, offset, row_bytes) != size).any():
                return None
            offset += entry.counter.itemsize
        values: NDArray[Any] = np.ndarray((count, size), entry.item, data, offset, (row_bytes, entry.item.itemsize))
        columns[entry.name] = Column(values.reshape(-1), np.full(count, size) if entry.counter else None)
        offset += size * entry.item.itemsize
    return columns


def _walk(data: Buffer, offset: int, count: int, properties: list[Property], what: str) -> tuple[Offsets, int]:
    """(count, lists) sizes, and where the last row ends. Each row's place depends on the sizes before it."""
    steps, skipped = [], 0
    for entry in properties:
        if entry.counter:
            order = ">" if entry.counter.str.startswith(">") else "<"
            unpack = struct.Struct(order + entry.counter.char).unpack_from
            steps.append((skipped, unpack, entry.counter.itemsize, entry.item.itemsize))
        skipped = 0 if entry.counter else skipped + entry.item.itemsize
    sizes, buffer = [], data.data
    try:
        for _ in range(count):
            for before, unpack, counter_bytes, item_bytes in steps:
                (written,) = unpack(buffer, offset + before)
                size = int(written)
                if size < 0 or size != written:
                    raise ValueError
                sizes.append(size)
                offset += before + counter_bytes + size * item_bytes
            offset += skipped
    except struct.error:
        raise _cut_off(count, what) from None
    except (ValueError, OverflowError):
        raise malformed(f"Its {what} data does not fit its header: a list has an impossible length.") from None
    if offset > len(data):
        raise malformed(f"It is cut off, or a list is longer than the file: its {what} data ends early.")
    return np.array(sizes, np.intp).reshape(count, len(steps)), offset


def _cut_off(count: int, what: str) -> MeshCueError:
    return malformed(f"It is cut off: it declares {count:,} {what} entries and holds fewer.")
