"""One primitive fitted to points by geometric least squares."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.fitting.evaluation import as_batch
from models3d.geometry.fitting.guessing import guess
from models3d.geometry.fitting.refining import normal_equations, refine
from models3d.geometry.fitting.shapes import FREEDOMS, as_primitive, gaps, normalised, rescaled
from models3d.geometry.placements import Floats
from models3d.geometry.primitives import Kind, Primitive
from models3d.geometry.scene import Points
from models3d.geometry.weld import weld

OUTLIER = 3.5
"""Standard deviations."""
_FEWEST: dict[Kind, int] = {**FREEDOMS, "line": 2, "circle": 3}
_ROUNDS = 8
_TELLING = 5_000
"""Points that are enough to show whether a shape can move without leaving them."""


@dataclass(frozen=True, eq=False)
class Fit:
    primitive: Primitive
    residual: float
    """The root mean square distance of the inliers."""
    form_error: float
    """Peak to valley of the inliers. For a line or a circle, the diameter of the tube that holds them."""
    inliers: NDArray[np.bool_]


def fit(kind: Kind, points: Points, normals: Points | None = None, *, robust: bool) -> Fit:
    """`normals`, one a point, only help the first guess and turn a plane's normal. `robust` leaves outliers out."""
    batch = as_batch(points)
    if not np.isfinite(batch).all():
        raise MeshCueError(Code.INVALID_INPUT, "A point to fit is not a finite number.", "Give finite coordinates.")
    _require_enough(kind, batch)
    local, scale, shift = normalised(batch)
    facing = None if normals is None else as_batch(normals)
    # With few points to spare, an outlier cannot be told from the rest.
    robust = robust and batch.shape[2] >= 3 * _FEWEST[kind] + 2
    rounding = _rounding(batch, float(scale[0]))
    shape = guess(kind, local, facing, robust)
    inliers = np.ones(batch.shape[2], dtype=bool)
    for attempt in range(_ROUNDS if robust else 1):
        if robust:
            away = np.abs(gaps(kind, shape, local)[0])
            # The median of few distances understates the noise, the more so for a shape chosen by that median.
            allowance = 1 + 5 / (len(away) - _FEWEST[kind])
            kept = away <= max(OUTLIER * allowance * deviation(away), 4 * rounding)
            if attempt and np.count_nonzero(kept != inliers) <= len(kept) // 2000:
                break
            inliers = kept
        shape = refine(kind, shape, local.compress(inliers, axis=2))[0]
    used = local.compress(inliers, axis=2)
    away = gaps(kind, shape, used)[0]
    residual = float(np.sqrt(np.mean(away * away)))
    _require_determined(kind, shape, used, residual, rounding)
    if kind == "plane" and facing is not None and shape[0, 3:6] @ facing[0].sum(axis=1) < 0:
        shape[:, 3:6] *= -1
    if kind == "cylinder":
        shape[0, :3] += shape[0, 3:6] * ((used[0].mean(axis=1) - shape[0, :3]) @ shape[0, 3:6])
    form_error = 2 * away.max() if kind in ("line", "circle") else np.ptp(away)
    primitive = as_primitive(kind, rescaled(kind, shape, scale, shift)[0])
    return Fit(primitive, residual * float(scale[0]), float(form_error * scale[0]), inliers)


def deviation(distances: Floats) -> float:
    """The standard deviation of normal noise about zero, unmoved by outliers."""
    # numpy's sort is vectorised, and takes half as long as the selection in its `median`.
    ordered = np.sort(np.abs(distances), axis=None)
    return 1.4826 * float(ordered[(len(ordered) - 1) // 2] + ordered[len(ordered) // 2]) / 2


def undetermined(kind: Kind, cause: str, advice: str = "Choose a larger area, or another kind.") -> MeshCueError:
    return MeshCueError(Code.UNDETERMINED, f"These points do not determine a {kind}: {cause}.", advice)


def _rounding(points: Floats, scale: float) -> float:
    """As a share of `scale`. Points may have been float32 before they were placed, so that much is always assumed."""
    is_single = np.array_equal(points.astype(np.float32), points)
    step = float(np.finfo(np.float32 if is_single else np.float64).eps)
    return min(max(step * float(np.abs(points).max()) / scale, 2e-7), 1e-3)


def _require_enough(kind: Kind, points: Floats) -> None:
    for some in (points[0, :, :32], points[0]):
        count = len(weld(some.T)[0]) if some.size else 0
        if count >= _FEWEST[kind]:
            return
    raise undetermined(kind, f"it takes {_FEWEST[kind]} different points, not {count}", "Give more points.")


def _require_determined(kind: Kind, shape: Floats, points: Floats, residual: float, rounding: float) -> None:
    centred = points[0] - points[0].mean(axis=1, keepdims=True)
    thickness, width, length = np.sqrt(np.abs(np.linalg.eigvalsh(centred @ centred.T)) / centred.shape[1])
    if kind == "line":
        if length <= 1.2 * width + rounding:
            raise undetermined(kind, "they run in no one direction")
        return
    if width <= rounding or (width < 2 * thickness and width < 0.02 * length and width < 2 * residual):
        raise undetermined(kind, "they lie on one line")
    if kind == "plane":
        return
    if kind == "circle":
        if np.hypot(width, thickness) <= 1.5 * residual and width < 0.1 * length:
            raise undetermined(kind, "they lie on one line")
        return
    if thickness <= 1.2 * residual + rounding:
        raise undetermined(kind, "they are flat, or curve no more than they scatter")
    if kind == "cone":
        taper = abs(np.tan(shape[0, 7])) * np.std(shape[0, 3:6] @ centred)
        if taper <= 4 * residual / np.sqrt(centred.shape[1]) + rounding:
            raise undetermined(kind, "they do not taper", "Fit a cylinder.")
    if kind == "torus" and abs(shape[0, 6]) <= 3 * residual + 10 * rounding:
        raise undetermined(kind, "they lie on a sphere", "Fit a sphere.")
    if kind == "torus":
        straight = refine("cylinder", guess("cylinder", points, None, robust=False), points, settled=1e-3)[1][0]
        if straight <= 1.05 * residual + rounding:
            raise undetermined(kind, "they lie on a cylinder", "Fit a cylinder.")
    some = points[:, :, :: max(1, points.shape[2] // _TELLING)]
    strengths = np.linalg.eigvalsh(normal_equations(kind, shape, some)[0][0, :7, :7])
    if strengths[-FREEDOMS[kind]] <= 1e-13 * strengths[-1]:
        raise undetermined(kind, "many different ones fit them equally well")
