"""Lines through (k, 2) or (k, 3) points. A closed one does not repeat its start."""

import numpy as np

from models3d.geometry.box_tree import dots, norms
from models3d.geometry.placements import Floats


def length_of(points: Floats, *, closed: bool = False) -> float:
    return float(norms(np.diff(points, axis=0)).sum() + closed * norms(points[0] - points[-1]))


def halfway(points: Floats) -> Floats:
    """Along an open line."""
    travelled = np.concatenate([[0], np.cumsum(norms(np.diff(points, axis=0)))])
    return np.array([np.interp(travelled[-1] / 2, travelled, column) for column in points.T])


def without_collinear(points: Floats, tolerance: float, *, closed: bool = False) -> Floats:
    """No point that goes is further than `tolerance` from the line that is left."""
    count = len(points)
    if count <= 2 + closed:
        return points
    around = np.concatenate([points[-1:], points, points[:1]])
    kept = _beside(points, around[:-2], around[2:]) > tolerance
    if not closed:
        kept[0] = kept[-1] = True
    elif not kept.any():
        kept[0] = True
    # On a finely drawn curve each point is in line with its neighbours, so runs that stray are halved until none does.
    while not kept.all():
        corners, runs = np.flatnonzero(kept), np.cumsum(kept) - 1
        ends = points.take(corners, axis=0)
        strays = _beside(points, ends.take(runs, axis=0), ends.take(runs + 1, axis=0, mode="wrap")) > tolerance
        if not strays.any():
            break
        split = runs[strays] % len(corners)
        kept[(corners[split] + np.append(corners[1:], corners[0] + count)[split]) // 2 % count] = True
    return points[kept]


def _beside(points: Floats, starts: Floats, ends: Floats) -> Floats:
    """Each point's distance from its segment."""
    chords, offsets = ends - starts, points - starts
    along = np.minimum(np.maximum(dots(offsets, chords) / np.maximum(dots(chords, chords), 1e-300), 0), 1)
    return norms(offsets - along[:, None] * chords)
