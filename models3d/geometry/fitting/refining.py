"""Levenberg-Marquardt on true distances, for a whole batch at once.

SciPy's solver takes one problem a call and spends a millisecond on it; a mesh brings thousands of small ones.
"""

import numpy as np

from models3d.geometry.areas import chunks
from models3d.geometry.fitting.shapes import TINY, frames, profile
from models3d.geometry.fitting.starts import direct_start, scatter
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind

_LEAST_DAMPING = 1e-13
_IDENTITY = np.eye(7)


def linearised(kind: Kind, shapes: Floats, points: Floats) -> tuple[Floats, Floats]:
    """(b, 8, n) rows, and the frames that they refer to.

    The rows are the derivatives by three shifts, two tilts and two sizes, and then the distances themselves.
    """
    if kind == "circle":
        # A distance from a curve has no derivative on the curve, but its two components have.
        flat, frame = linearised("plane", shapes, points)
        return np.concatenate([flat, linearised("cylinder", shapes, points)[0]], axis=2), frame
    frame = frames(shapes[:, 3:6])
    local = frame @ (points - shapes[:, :3, None])
    height = local[:, 2]
    radial = np.sqrt(local[:, 0] ** 2 + local[:, 1] ** 2) + TINY
    rows = np.empty((len(shapes), 8, points.shape[2]))
    rows[:, 7], by_radial, by_height, rows[:, 5], rows[:, 6] = profile(kind, shapes, radial, height)
    bend = by_radial / radial
    rows[:, :2] = local[:, :2] * -bend[:, None]
    rows[:, 2] = -by_height
    rows[:, 3:5] = local[:, :2] * (by_height - bend * height)[:, None]
    return rows, frame


def normal_equations(kind: Kind, shapes: Floats, points: Floats) -> tuple[Floats, Floats]:
    """(b, 8, 8) products of the linearised rows, and their frames. In chunks, so that the rows stay in the cache."""
    products = np.zeros((len(shapes), 8, 8))
    for chunk in chunks(max(points.shape[2], 1)):
        rows, frame = linearised(kind, shapes, points[:, :, chunk])
        products += scatter(rows)
    return products, frame


def refine(
    kind: Kind,
    shapes: Floats,
    points: Floats,
    steps: int = 40,
    settled: float = 1e-6,
    enough: Floats | float = 1e-14,
    leaps: int = 0,
) -> tuple[Floats, Floats]:
    """The improved shapes and their rms distances, for normalised (b, 3, n) points.

    A fit ends when a step promises less than the share `settled` of its squared error, or its rms is `enough`.
    The first `leaps` steps may go uphill, which crosses the bent valleys of a narrow band where damped steps crawl.
    """
    if kind in ("plane", "line"):
        shapes, steps = direct_start(kind, points), 0
    shapes = shapes.copy()
    products, frame = normal_equations(kind, shapes, points)
    count = points.shape[2]
    floor = np.broadcast_to(np.square(enough) * count, len(shapes))
    damping = np.full(len(shapes), 1e-11 if leaps else 1e-8)
    active = np.flatnonzero(products[:, 7, 7] > floor)
    for number in range(steps):
        system = products[active]
        weight = damping[active] * np.einsum("bii->b", system[:, :7, :7])
        step = np.linalg.solve(system[:, :7, :7] + weight[:, None, None] * _IDENTITY, -system[:, :7, 7:])[:, :, 0]
        promising = -(step * system[:, :7, 7]).sum(axis=1) > settled * system[:, 7, 7]
        promising &= system[:, 7, 7] > floor[active]
        active, step = active[promising], step[promising]
        if not len(active):
            break
        trial = _stepped(shapes[active], frame[active], step)
        system, trial_frame = normal_equations(kind, trial, points[active])
        better = system[:, 7, 7] < (0.1 * count if number < leaps else products[active, 7, 7])
        taken = active[better]
        shapes[taken], frame[taken], products[taken] = trial[better], trial_frame[better], system[better]
        damping[active] = np.maximum(damping[active] * np.where(better, 0.03, 100), _LEAST_DAMPING)
    return shapes, np.sqrt(products[:, 7, 7] / count)


def _stepped(shapes: Floats, frame: Floats, step: Floats) -> Floats:
    shapes[:, :3] += (step[:, None, :3] @ frame)[:, 0]
    axes = shapes[:, 3:6] + (step[:, None, 3:5] @ frame[:, :2])[:, 0]
    shapes[:, 3:6] = axes / np.sqrt((axes * axes).sum(axis=1, keepdims=True))
    shapes[:, 6:] += step[:, 5:]
    return shapes
