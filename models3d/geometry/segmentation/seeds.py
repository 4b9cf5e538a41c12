"""Sets of facets that may lie on one curved surface.

A mesher covers one face with like facets, and the next with others, so likeness finds most borders that no crease
marks. The sets need not be right: one that fits no shape is dropped, and one that fits is grown to its full extent.
"""

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.placements import Floats
from models3d.geometry.segmentation.facets import CREASE
from models3d.geometry.segmentation.groups import Groups, largest_by, where
from models3d.geometry.segmentation.sheet import Sheet
from models3d.geometry.topology import Indices, connected_labels

FEWEST_FACETS = 3
_MOST_SEEDS = 4000


def regions(sheet: Sheet, is_free: NDArray[np.bool_]) -> list[Indices]:
    """Labels for the facets that no crease parts."""
    first, second, _, _ = _links(sheet, is_free)
    return [connected_labels(len(sheet), first, second)]


def like_sets(sheet: Sheet, is_free: NDArray[np.bool_]) -> list[Indices]:
    """Several labellings: by ever closer likeness of size, and of strips that lie side by side."""
    first, second, unlikeness, shortness = _links(sheet, is_free)
    choices = [unlikeness <= limit for limit in (np.inf, 1.0, 0.3, 0.01)]
    choices += [(shortness <= 0.5) & (unlikeness <= limit) for limit in (1.0, 0.1)]
    # As one graph, since each call costs more than a small graph does.
    levels, links = np.nonzero(choices)
    shifts = (levels * len(sheet)).astype(np.int32)
    labels = connected_labels(len(choices) * len(sheet), first[links] + shifts, second[links] + shifts)
    return [level - level.min() for level in labels.reshape(len(choices), -1)]


def small_sets(sheet: Sheet, is_free: NDArray[np.bool_], random: np.random.Generator) -> list[Indices]:
    """Labels for ever larger clusters, each joining its likest neighbour, with some chance in the choice."""
    first, second, unlikeness, shortness = _links(sheet, is_free)
    order = np.argsort(-(unlikeness + random.random() * shortness + 0.1) * random.uniform(0.3, 1, len(first)))
    first, second = first[order], second[order]
    labels, levels = np.arange(len(sheet), dtype=np.int32), []
    for _ in range(4):
        apart = labels[first] != labels[second]
        first, second = first[apart], second[apart]
        ends = np.stack([labels[first], labels[second]], axis=1)
        own = np.arange(labels.max() + 1, dtype=np.int32)
        choice = own.copy()
        # The last write stands, and that is the likest link.
        choice[ends.ravel()] = ends[:, ::-1].ravel()
        labels = connected_labels(len(own), own, choice)[labels]
        levels.append(labels)
    return levels


def as_seeds(levels: list[Indices], tried: set[int], marks: Indices, random: np.random.Generator) -> Groups:
    """The sets that are large enough and not yet `tried`, smallest first. A set is known by the sum of its `marks`."""
    offsets = np.cumsum([0, *(labels.max() + 1 for labels in levels)])
    labels = np.concatenate([level + offset for level, offset in zip(levels, offsets, strict=False)])
    sizes = np.bincount(labels)
    large = where(sizes >= FEWEST_FACETS)
    sums = np.bincount(labels, np.tile(marks, len(levels)))[large].astype(np.int64) + (sizes[large] << 44)
    new = {key: label for key, label in zip(sums.tolist(), large.tolist(), strict=True) if key not in tried}
    keys = list(new)
    if len(levels) > 1 and len(keys) > _MOST_SEEDS:
        keys = random.choice(keys, _MOST_SEEDS, replace=False).tolist()
    tried.update(keys)
    numbers = np.full(len(sizes), -1, dtype=np.int32)
    numbers[[new[key] for key in sorted(keys)]] = np.arange(len(keys))
    seeds = Groups.by_label(numbers[labels], len(keys))
    return Groups(seeds.members % np.int32(len(marks)), seeds.starts, seeds.sizes)


def _links(sheet: Sheet, is_free: NDArray[np.bool_]) -> tuple[Indices, Indices, Floats, Floats]:
    """The smooth links, with the logarithms of two ratios: of the facets' sizes, and of their longest side to this."""
    usable = (sheet.first < sheet.second) & (sheet.turns < CREASE) & is_free[sheet.first] & is_free[sheet.second]
    first, second = sheet.first[usable], sheet.second[usable]
    # Per triangle, since a quad and its neighbour's half are alike.
    sizes = np.log(sheet.areas / np.minimum(sheet.corner_counts - 2, 2).clip(1))
    longest = largest_by(sheet.first, sheet.contacts, len(sheet))
    shortness = np.log(np.minimum(longest[first], longest[second]) / sheet.contacts[usable])
    return first, second, np.abs(sizes[first] - sizes[second]), shortness
