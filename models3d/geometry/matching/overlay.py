"""How well a motion lays one body on another, and making it fit better."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

from models3d.geometry.box_tree import dots, norms
from models3d.geometry.matching.bodies import Body, widths_of
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix

# In sizes of the body: the gap between surfaces that count as one, and the most that coarse facets can add to it.
_CLOSE = 5e-4
_COARSEST = 0.02
_ALIGNED = np.cos(np.radians(28))
_EXACT = 2e-5
_PARALLEL = np.cos(3e-3)
_STEPS = 14


@dataclass(frozen=True, eq=False)
class Landing:
    """Where samples come down under each of k motions. Arrays are (k, n) or (k, n, 3), in the common frame."""

    points: Floats
    targets: Floats
    normals: Floats
    gaps: Floats
    cosines: Floats
    aligned: NDArray[np.bool_]
    on_surface: NDArray[np.bool_]


def land(source: Body, target: Body, motions: Floats, count: int | None = None) -> Landing:
    samples, linear = source.samples, motions[:, :3, :3].transpose(0, 2, 1)
    points = samples.points[:count] @ linear + motions[:, None, :3, 3]
    facing = (samples.normals[:count] @ linear).reshape(-1, 3)
    hits = target.closest(place_points(np.linalg.inv(target.frame).astype(np.float64), points.reshape(-1, 3)))
    unit, shape = target.frame[0, 0], points.shape[:2]
    normals = hits.normals @ target.frame[:3, :3].T / unit
    # An exporter may wind triangles either way.
    cosines = np.abs(dots(facing, normals) / np.maximum(norms(facing), 1e-300)).reshape(shape)
    # Two meshes of one curved surface lie apart by about a facet's width times the angle between them.
    widths = np.maximum(samples.widths[:count], unit * widths_of(target.corners(hits.faces)).reshape(shape))
    size = min(source.size * float(norms(linear[0, 0])), target.size)
    slack = _CLOSE * size + np.minimum(widths * np.sqrt(np.maximum(1 - cosines**2, 0)) / 2, _COARSEST * size)
    gaps, aligned = unit * hits.distances.reshape(shape), cosines > _ALIGNED
    targets = place_points(target.frame, hits.points).reshape(points.shape)
    return Landing(points, targets, normals.reshape(points.shape), gaps, cosines, aligned, aligned & (gaps <= slack))


def misfits(old: Body, new: Body, motions: Floats) -> tuple[Floats, Floats]:
    """(k,) each: the share of both surfaces that is not on the other, by area and with details counting for more."""
    back = np.linalg.inv(motions).astype(np.float64)
    off_new, off_old = ~land(old, new, motions).on_surface, ~land(new, old, back).on_surface
    by_area = (off_new @ old.samples.weights + off_old @ new.samples.weights) / 2
    return by_area, (off_new.mean(axis=1) + off_old.mean(axis=1)) / 2


def refined(old: Body, new: Body, motion: Matrix) -> Matrix:
    """Point-to-plane steps that heed ever closer samples only, so that what was edited does not pull."""
    reach = 0.1 * new.size
    for _ in range(_STEPS):
        landing = land(old, new, motion[None], 300)
        gaps = landing.gaps[0]
        reach = max(min(0.7 * reach, 3 * float(np.median(gaps))), reach / 4, _CLOSE * new.size)
        rows, wanted = _equations(landing, new)
        step = _solved(rows, wanted, landing.aligned[0] / (1 + (gaps / reach) ** 2))
        motion = _stepped(motion, step, new)
        if np.abs(step).max() < 0.1 * _CLOSE * new.size:
            break
    return motion


def polished(old: Body, new: Body, motion: Matrix) -> tuple[Matrix, float]:
    """A close motion made exact, and how far it may still be off. Flat faces decide, since no mesh bends them."""
    for _ in range(2):
        landing = land(old, new, motion[None])
        (rows, wanted), step = _equations(landing, new), np.zeros(6)
        trust = np.where(landing.cosines[0] > _PARALLEL, 1, 0.05) * landing.aligned[0]
        trust *= landing.gaps[0] < _COARSEST * new.size
        for reach in np.geomspace(4 * _CLOSE, _EXACT / 4, 16) * new.size:
            left = wanted - rows @ step
            step += _solved(rows, left, trust / (1 + (left / reach) ** 2))
        motion = _stepped(motion, step, new)
    left = np.abs(wanted - rows @ step)
    held = rows[(left < _EXACT * new.size) & (trust == 1), 3:]
    is_held = np.linalg.eigvalsh(held.T @ held)[0] > 2
    loose = left[(trust > 0) & (left >= _EXACT * new.size)]
    error = 0 if is_held or not len(loose) else float(np.median(loose))
    return motion, float(np.clip(error, _EXACT * new.size, 4 * _CLOSE * new.size))


def _equations(landing: Landing, new: Body) -> tuple[Floats, Floats]:
    """How a small turn, in sizes of the body, and a shift move each sample along its normal; and how far it must."""
    points, normals = landing.points[0], landing.normals[0]
    rows = np.hstack([np.cross(points - new.moments.centre, normals) / new.size, normals])
    return rows, dots(landing.targets[0] - points, normals)


def _solved(rows: Floats, wanted: Floats, weights: Floats) -> Floats:
    # The cut-off leaves alone what the surface does not hold, such as the turn of a shaft.
    return np.asarray(np.linalg.lstsq(rows * weights[:, None], wanted * weights, rcond=3e-3)[0], np.float64)


def _stepped(motion: Matrix, step: Floats, new: Body) -> Matrix:
    turn = Rotation.from_rotvec(step[:3] / new.size).as_matrix()
    return motion_of(turn, new.moments.centre, new.moments.centre + step[3:]) @ motion


def motion_of(linear: Floats, start: Floats, end: Floats) -> Matrix:
    motion = np.eye(4)
    motion[:3, :3], motion[:3, 3] = linear, end - linear @ start
    return motion


def apart(body: Body, first: Matrix, second: Matrix) -> float:
    """About how far from each other two motions take the body's points, in sizes of the body."""
    difference = first - second
    return float(norms(place_points(difference, body.moments.centre)) / body.size + np.abs(difference[:3, :3]).max())
