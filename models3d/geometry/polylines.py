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
    """Neighbours never go in one pass, or a finely drawn curve would vanish point by point."""
    while len(points) > 2 + closed:
        around = np.concatenate([points[-1:], points, points[:1]])
        chords, offsets = around[2:] - around[:-2], points - around[:-2]
        along = np.clip(dots(offsets, chords) / np.maximum(dots(chords, chords), 1e-300), 0, 1)
        spare = norms(offsets - along[:, None] * chords) <= tolerance
        if not closed:
            spare[0] = spare[-1] = False
        if not spare.any():
            break
        dropped = np.flatnonzero(spare)[::2]
        wraps = len(dropped) > 1 and dropped[-1] - dropped[0] == len(points) - 1
        points = np.delete(points, dropped[:-1] if wraps else dropped, axis=0)
    return points
