"""The rigid motion that lays a scan on its reference, from any starting pose.

A partial scan has neither the centre nor the axes of its reference. But two of its points with their normals fix a pose
once a like pair is found on the reference, so thousands of such poses are tried, and the best are refined.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.transform import Rotation

from models3d.geometry.box_tree import dots, norms
from models3d.geometry.comparing.faceting import Faceting
from models3d.geometry.comparing.sampling import sample
from models3d.geometry.comparing.skins import Skin
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix

_CLOUD = 20_000
_SCAN_PAIRS, _REFERENCE_PAIRS, _LIKE_PAIRS = 400, 150_000, 12
# How many poses go into each round, on how many points, for how many steps.
_ROUNDS = ((160, 100, 7), (24, 1200, 4))
_FINALISTS, _FINAL_POINTS, _FINAL_STEPS = 8, 4000, 25
# A pose that fits this little worse than the best is as good, and then the smallest motion wins.
_TIE = 1.03


@dataclass(frozen=True, eq=False)
class _Cloud:
    """Evenly by area, in random order."""

    points: Floats
    normals: Floats
    tree: KDTree


def best_fit(scan: Skin, reference: Skin, starts: Sequence[Matrix]) -> Matrix:
    """From the scan to the reference. `starts` are tried too, and the first wins where a symmetry leaves a choice."""
    random = np.random.default_rng(0)
    moving, fixed = _cloud(scan, random, smoothed=True), _cloud(reference, random, smoothed=False)
    size, given = min(scan.size, reference.size), np.array(starts)
    poses = _poses(moving, fixed, random)
    costs = _rough_costs(moving, fixed, poses, 40, 0.06 * size)
    for count, points, steps in _ROUNDS:
        poses = np.concatenate([given, _distinct(poses[np.argsort(costs)], moving, size, count)])
        for step in range(steps):
            reach = size * max(0.05 * 0.6**step * (points < 1000), 0.006)
            placed = _placed(poses, moving.points[:points])
            nearest = fixed.tree.query(placed, eps=0.5)[1]
            normals = fixed.normals[nearest]
            gaps = dots(placed - fixed.points[nearest], normals)
            facing = np.abs(dots(moving.normals[:points] @ poses[:, :3, :3].transpose(0, 2, 1), normals))
            poses = _steps(placed, normals, gaps, facing**2 / (1 + (gaps / reach) ** 2) ** 2, size) @ poses
        given, costs = poses[: len(given)], _rough_costs(moving, fixed, poses, points, 0.03 * size)
    poses = np.concatenate([given, _distinct(poses[np.argsort(costs)], moving, size, _FINALISTS)])
    faceting, few = Faceting(reference), moving.points[: _FINAL_POINTS // 2]
    settled = [_settled(few, reference, faceting, pose, size, 3) for pose in poses]
    scale = max(3 * min(float(np.median(gaps)) for _, gaps in settled), 1e-3 * size)
    costs = np.array([np.minimum(gaps / scale, 3).mean() for _, gaps in settled])
    tied = [pose for (pose, _), cost in zip(settled, costs, strict=True) if cost <= _TIE * costs.min() + 1e-3]
    best = min(tied, key=lambda pose: float(norms(place_points(pose - starts[0], few)).mean()))
    return _settled(moving.points[:_FINAL_POINTS], reference, faceting, best, size, _FINAL_STEPS)[0]


def _cloud(skin: Skin, random: np.random.Generator, *, smoothed: bool) -> _Cloud:
    samples = sample(skin, _CLOUD)
    chances = samples.areas + 1e-300
    # A weighted shuffle: any first few are spread by area.
    order = np.argsort(random.exponential(size=len(chances)) / np.maximum(chances / chances.max(), 1e-12))[:_CLOUD]
    points, normals = samples.points[order], skin.normals[samples.triangles[order]]
    tree = KDTree(points, balanced_tree=False)
    if smoothed:
        around = tree.query(points[:_FINAL_POINTS], range(1, min(16, len(points)) + 1))[1]
        points, normals = points[:_FINAL_POINTS], normals[around].sum(axis=1)
        normals /= np.maximum(norms(normals), 1e-300)[:, None]
    return _Cloud(points, normals, tree)


def _poses(moving: _Cloud, fixed: _Cloud, random: np.random.Generator) -> Floats:
    """For either winding of the scan, since nothing tells the outside of an open surface."""
    size = float(norms(np.ptp(moving.points, axis=0))) or 1.0
    own = random.integers(len(moving.points), size=(2, 8 * _SCAN_PAIRS))
    # Pairs on one plane fit anywhere on any plane.
    telling = norms(moving.points[own[0]] - moving.points[own[1]]) * (1.3 - np.abs(dots(*moving.normals[own])))
    own = own[:, np.argsort(-telling * random.random(len(telling)))[:_SCAN_PAIRS]]
    other = random.integers(len(fixed.points), size=(2, _REFERENCE_PAIRS))
    normals = moving.normals[own] * np.where(np.arange(_SCAN_PAIRS) % 4 == 3, -1, 1)[:, None]
    tree = KDTree(_pair_features(fixed.points[other], fixed.normals[other], size), balanced_tree=False)
    like = other[:, tree.query(_pair_features(moving.points[own], normals, size), _LIKE_PAIRS)[1].ravel()]
    start = _pair_frames(moving.points[own], normals).repeat(_LIKE_PAIRS, axis=0)
    return np.asarray(_pair_frames(fixed.points[like], fixed.normals[like]) @ np.linalg.pinv(start))


def _pair_features(points: Floats, normals: Floats, size: float) -> Floats:
    between = points[1] - points[0]
    lengths = np.maximum(norms(between), 1e-300)
    twist = dots(np.cross(normals[0], normals[1]), between) / lengths
    return np.column_stack([4 * lengths / size, *(dots(normals, between) / lengths), dots(*normals), twist])


def _pair_frames(points: Floats, normals: Floats) -> Floats:
    # The small additions give a frame to pairs that have none, such as a point and itself.
    along = points[1] - points[0] + 1e-100
    along /= norms(along)[:, None]
    across = np.cross(along, normals[0] + 0.6 * normals[1] + [1e-9, 2e-9, 4e-9])
    across /= norms(across)[:, None]
    frames = np.tile(np.eye(4), (len(along), 1, 1))
    frames[:, :3] = np.stack([along, across, np.cross(along, across), points.mean(axis=0)], axis=2)
    return frames


def _placed(poses: Floats, points: Floats) -> Floats:
    return np.asarray(points @ poses[:, :3, :3].transpose(0, 2, 1) + poses[:, None, :3, 3])


def _rough_costs(moving: _Cloud, fixed: _Cloud, poses: Floats, count: int, reach: float) -> Floats:
    gaps, nearest = fixed.tree.query(_placed(poses, moving.points[:count]), eps=0.5, distance_upper_bound=reach)
    turned = moving.normals[:count] @ poses[:, :3, :3].transpose(0, 2, 1)
    facing = np.abs(dots(turned, fixed.normals.take(nearest, axis=0, mode="clip"))) * np.isfinite(gaps)
    return np.asarray((np.minimum(gaps / reach, 1) + (1 - facing) / 2).mean(axis=1))


def _distinct(poses: Floats, moving: _Cloud, size: float, count: int) -> Floats:
    """The first that differ from each other."""
    marks, kept = _placed(poses, moving.points[:8]), [0]
    for index in range(1, len(poses)):
        if len(kept) < count and norms(marks[kept] - marks[index]).max(axis=1).min() > 0.03 * size:
            kept.append(index)
    return poses[kept]


def _steps(points: Floats, normals: Floats, gaps: Floats, weights: Floats, size: float) -> Floats:
    """For (k, n) points: the k motions that best close the gaps along the normals."""
    centres = points.mean(axis=1)
    rows = np.concatenate([np.cross(points - centres[:, None], normals) / size, normals], axis=2)
    weighted = (rows * weights[..., None]).transpose(0, 2, 1)
    # The damping leaves alone what the surface does not hold, such as the turn of a shaft.
    damping = (1e-6 * weights.sum(axis=1) + 1e-100)[:, None, None] * np.eye(6)
    solution = np.linalg.solve(weighted @ rows + damping, -weighted @ gaps[..., None])[..., 0]
    motions = np.tile(np.eye(4), (len(points), 1, 1))
    motions[:, :3, :3] = Rotation.from_rotvec(solution[:, :3] / size).as_matrix()
    motions[:, :3, 3] = centres + solution[:, 3:] - (motions[:, :3, :3] @ centres[..., None])[..., 0]
    return motions


def _settled(
    points: Floats, reference: Skin, faceting: Faceting, pose: Matrix, size: float, steps: int
) -> tuple[Matrix, Floats]:
    """On the true surface, heeding only points within the noise, so that a dent does not pull. With their gaps."""
    reach = 0.01 * size
    for _ in range(steps):
        placed = place_points(pose, points)
        triangles, _, feet = reference.nearest(placed)
        truth = faceting.at(triangles, feet)
        offsets = placed - feet - truth.offsets
        gaps = dots(offsets, truth.normals)
        reach = max(reach / 2, 6 * float(np.median(np.abs(gaps))), 1e-6 * size)
        weights = np.maximum(1 - (norms(offsets) / reach) ** 2, 0) ** 2
        step = _steps(placed[None], truth.normals[None], gaps[None], weights[None], size)[0]
        pose = step @ pose
    return pose, norms(offsets)
