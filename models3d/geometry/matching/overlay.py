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
_STEPS = 14


@dataclass(frozen=True, eq=False)
class Landing:
    """Where samples come down under each of k motions. Arrays are (k, n) or (k, n, 3), in the common frame."""

    points: Floats
    targets: Floats
    normals: Floats
    gaps: Floats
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
    return Landing(points, targets, normals.reshape(points.shape), gaps, aligned, aligned & (gaps <= slack))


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
        offsets, normals, gaps = landing.points[0] - new.moments.centre, landing.normals[0], landing.gaps[0]
        reach = max(min(0.7 * reach, 3 * float(np.median(gaps))), reach / 4, 1e-7 * new.size)
        weights = landing.aligned[0] / (1 + (gaps / reach) ** 2)
        rows = np.hstack([np.cross(offsets, normals) / new.size, normals]) * weights[:, None]
        wanted = dots(landing.targets[0] - landing.points[0], normals) * weights
        # The cut-off leaves alone what the surface does not hold, such as the turn of a shaft.
        solution = np.linalg.lstsq(rows, wanted, rcond=3e-3)[0]
        turn = Rotation.from_rotvec(solution[:3] / new.size).as_matrix()
        motion = motion_of(turn, new.moments.centre, new.moments.centre + solution[3:]) @ motion
        if np.abs(solution).max() < 1e-8 * new.size:
            break
    return motion


def motion_of(linear: Floats, start: Floats, end: Floats) -> Matrix:
    motion = np.eye(4)
    motion[:3, :3], motion[:3, 3] = linear, end - linear @ start
    return motion


def apart(body: Body, first: Matrix, second: Matrix) -> float:
    """About how far from each other two motions take the body's points, in sizes of the body."""
    difference = first - second
    return float(norms(place_points(difference, body.moments.centre)) / body.size + np.abs(difference[:3, :3]).max())
