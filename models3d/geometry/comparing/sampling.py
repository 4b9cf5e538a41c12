"""Points all over a skin, in columns across each triangle's longest side.

A CAD face may be two huge triangles or a fan of slivers. Random points leave gaps on both, which break a region up.
"""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.box_tree import Rows, dots, norms
from models3d.geometry.comparing.skins import Skin
from models3d.geometry.placements import Floats
from models3d.geometry.ragged import spread
from models3d.geometry.weld import weld

# In sizes of the skin.
_FINEST = 1 / 600
_MIXERS = np.array([0x9E3779B97F4A7C15, 0xC2B2AE3D27D4EB4F, 0x165667B19E3779F9], np.uint64)


@dataclass(frozen=True, eq=False)
class Samples:
    triangles: Rows
    points: Floats
    areas: Floats
    """That each stands for; zero for a vertex."""
    spacing: float


def sample(skin: Skin, budget: int, triangles: Rows | None = None, *, vertices: bool = False) -> Samples:
    """About `budget` of them or fewer, and at worst twice that. Within it, each triangle has one however small."""
    rows = np.arange(len(skin.areas)) if triangles is None else triangles
    areas, random = skin.areas[rows], np.random.default_rng(0)
    spacing = max(float(np.sqrt(areas.sum() / budget)), _FINEST * skin.size)
    if len(rows) > budget:
        chances = np.minimum(np.maximum(areas / spacing**2, budget / len(rows) / 2), 1)
        kept = random.random(len(rows)) < chances
        rows, areas = rows[kept], areas[kept] / chances[kept]
    corners = skin.corners(rows)
    sides = norms(corners[:, [1, 2, 0]] - corners)
    turned = (sides.argmax(axis=1)[:, None] + np.arange(3)) % 3
    start, end, apex = corners[np.arange(len(rows))[:, None], turned].transpose(1, 0, 2)
    base, lengths = end - start, np.maximum(sides.max(axis=1), 1e-100)
    peaks = np.clip(dots(apex - start, base) / lengths**2, 1e-9, 1 - 1e-9)
    rise = apex - start - peaks[:, None] * base
    # Slivers by the thousand share what the budget allows.
    wanted = lengths / spacing
    columns = np.maximum(wanted * min(budget / 2 / max(wanted.sum(), 1), 1), np.minimum(wanted, areas / spacing**2))
    columns = np.ceil(np.maximum(columns - 0.5, 1)).astype(np.intp)
    owners, steps = spread(np.zeros(len(rows), np.intp), columns)
    along = np.where(columns[owners] == 1, (1 + peaks[owners]) / 3, (steps + 0.5) / columns[owners])
    heights = np.minimum(along / peaks[owners], (1 - along) / (1 - peaks[owners]))
    counts = np.maximum(np.round(heights * norms(rise)[owners] / spacing), 1).astype(np.intp)
    shares = areas[owners] * heights / np.bincount(owners, heights)[owners] / counts
    column, level = spread(np.zeros(len(counts), np.intp), counts)
    owners, up = owners[column], (heights / counts)[column] * (level + 0.5)
    points = start[owners] + along[column, None] * base[owners] + up[:, None] * rise[owners]
    found = Samples(rows[owners], points, shares[column], spacing)
    return _with_vertices(skin, found, rows, budget // 4) if vertices else found


def _with_vertices(skin: Skin, samples: Samples, rows: Rows, most: int) -> Samples:
    """They lie on the true surface however coarse the mesh is, and the tip of a spike is one."""
    users = np.full(len(skin.vertices), -1)
    users[skin.triangles[rows]] = rows[:, None]
    used = np.flatnonzero(users >= 0)
    used = used[:: 1 + len(used) // most]
    triangles, points = np.append(samples.triangles, users[used]), np.vstack([samples.points, skin.vertices[used]])
    return Samples(triangles, points, np.append(samples.areas, np.zeros(len(used))), samples.spacing)


def unshared(first: Skin, second: Skin, within: float) -> tuple[Rows, Rows]:
    """The triangles of each that the other does not have. After a local edit, only those need a look."""
    keys = []
    for skin in (first, second):
        codes = np.round((skin.vertices - first.vertices[0]) / within).astype(np.int64).view(np.uint64) @ _MIXERS
        for mixer in _MIXERS[:2]:
            codes = (codes ^ (codes >> np.uint64(29))) * mixer
        a, b, c = codes.take(skin.triangles).T
        keys.append(a + b + c)
    distinct, numbers = weld(np.concatenate(keys).view(np.uint32).reshape(-1, 2))
    own, other = np.split(numbers, [len(first.triangles)])
    present = np.zeros((2, len(distinct)), bool)
    present[0, own] = present[1, other] = True
    return np.flatnonzero(~present[1, own]), np.flatnonzero(~present[0, other])
