"""Lists of different lengths held in one array, so that thousands of them are handled in one NumPy call."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.topology import Indices


@dataclass(frozen=True, eq=False)
class Groups:
    """Group g is `members[starts[g] : starts[g] + sizes[g]]`."""

    members: Indices
    starts: Indices
    sizes: Indices

    @classmethod
    def of_sorted(cls, labels: Indices, members: Indices, count: int) -> "Groups":
        sizes = np.bincount(labels, minlength=count).astype(np.int32)
        return cls(members, np.cumsum(sizes, dtype=np.int32) - sizes, sizes)

    @classmethod
    def by_label(cls, labels: Indices, count: int) -> "Groups":
        """The positions that hold each label, ascending. Negative labels are in no group."""
        order = np.argsort(labels, kind="stable").astype(np.int32)[np.count_nonzero(labels < 0) :]
        return cls.of_sorted(labels[order], order, count)

    @classmethod
    def of_pairs(cls, labels: Indices, members: Indices, count: int) -> "Groups":
        """Each member once a group, ascending."""
        keys = np.sort((labels.astype(np.int64) << 32) | members)
        keys = keys[np.diff(keys, prepend=-1) != 0]
        return cls.of_sorted((keys >> 32).astype(np.int32), keys.astype(np.int32), count)

    def __getitem__(self, group: int) -> Indices:
        return self.members[self.starts[group] : self.starts[group] + self.sizes[group]]

    def expand(self, groups: Indices) -> tuple[Indices, Indices]:
        """For every member of these groups: its group's position in `groups`, and the member."""
        sizes = self.sizes[groups]
        positions = np.arange(len(groups), dtype=np.int32).repeat(sizes)
        shifts = self.starts[groups] - sizes.cumsum() + sizes
        return positions, self.members[np.arange(len(positions)) + shifts[positions]]

    def sample(self, count: int) -> Indices:
        """(groups, count) members spread over each group, repeated where it has fewer. None may be empty."""
        # Jittered, since an even stride through a grid of vertices can keep to a single row.
        shares = (np.arange(count) + np.arange(count) ** 2 * 0.618034 % 1) / count
        spread = (shares * self.sizes[:, None]).astype(np.int32)
        places = np.where(self.sizes[:, None] <= count, np.arange(count) % self.sizes[:, None], spread)
        return np.asarray(self.members[self.starts[:, None] + places])


def largest_by(labels: Indices, values: Floats, count: int) -> Floats:
    """Of values that are not negative; zero for a label without any."""
    largest = np.zeros(count)
    np.maximum.at(largest, labels, values)
    return largest


def sum_by(labels: Indices, values: Floats | NDArray[np.bool_], count: int) -> Floats:
    if values.ndim == 2:
        return np.stack([sum_by(labels, column, count) for column in values.T], axis=1)
    return np.bincount(labels, values, count).astype(np.float64, copy=False)


def mean_by(labels: Indices, values: Floats | NDArray[np.bool_], count: int) -> Floats:
    return np.asarray(sum_by(labels, values, count) / np.maximum(np.bincount(labels, minlength=count), 1))


def where(mask: NDArray[np.bool_]) -> Indices:
    return np.flatnonzero(mask).astype(np.int32)
