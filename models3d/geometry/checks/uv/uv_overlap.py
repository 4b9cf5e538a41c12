import numpy as np

from models3d.findings import Finding, check, skipped
from models3d.geometry.box_tree import BoxTree, Rows
from models3d.geometry.checks.coats import NO_TEXTURES, mapped_coats
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats

_PERCENT = 1
_SAMPLES = 2048
_AT_ONCE = 16


@check(
    "UV-002", "UV overlap", "Pack the islands apart if the texture is baked or painted.", slow=True, waits_for_full=True
)
def uv_overlap(subject: Subject) -> Finding:
    """Samples each textured surface's UV area, and measures the share that another of its triangles covers too.
    Mirrored and stacked islands overlap on purpose, so the built-in profiles only tell of it."""
    spots = []
    if not subject.shared(mapped_coats):
        return skipped(NO_TEXTURES)
    for mapped in subject.shared(mapped_coats):
        covered = _covered_twice(np.nan_to_num(mapped.corners(mapped.coat.triangles), posinf=0, neginf=0))
        if len(covered):
            percent = 100 * len(covered) / _SAMPLES
            triangle = int(mapped.coat.triangles[covered[len(covered) // 2]])
            spots.append(subject.spot_on(mapped.coat.parts[0], triangle, percent, percent))
    worst = max((spot.weight for spot in spots), default=0)
    places = subject.places(spot for spot in spots if spot.weight > _PERCENT)
    return Finding(worst > _PERCENT, f"Up to {worst:.0f}% of a surface's UVs overlap.", worst, _PERCENT, "%", places)


def _cross(first: Floats, second: Floats) -> Floats:
    return first[..., 0] * second[..., 1] - first[..., 1] * second[..., 0]


def _covered_twice(corners: Floats) -> Rows:
    """The triangles of those samples that lie in another triangle too."""
    areas = np.abs(_cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]))
    if not areas.any():
        return np.zeros(0, np.intp)
    owners = np.searchsorted(np.cumsum(areas), (np.arange(_SAMPLES) + 0.5) / _SAMPLES * areas.sum())
    points = np.einsum("ij,ijk->ik", np.random.default_rng(0).dirichlet(np.ones(3), _SAMPLES), corners[owners])
    tree = BoxTree(np.pad(np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1), ((0, 0), (0, 0), (0, 1))))

    def bound(rows: Rows, boxes: Floats) -> Floats:
        return np.where(((boxes[:, 0, :2] <= points[rows]) & (points[rows] <= boxes[:, 1, :2])).all(axis=1), 0, np.inf)

    twice = np.zeros(_SAMPLES, bool)
    for start in range(0, _SAMPLES, _AT_ONCE):
        rows, others, _ = tree.candidates(np.arange(start, start + _AT_ONCE), bound)
        offsets = corners[others] - points[rows, None]
        turns = _cross(offsets, np.roll(offsets, -1, axis=1))
        twice[rows[((turns > 0).all(axis=1) | (turns < 0).all(axis=1)) & (others != owners[rows])]] = True
    return np.asarray(owners[twice])
