"""Cameras that look a given way and just hold what they should."""

from collections.abc import Callable
from functools import partial

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.drawing.shots import Heading
from meshcue.contract.drawing.views import Camera
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.placements import Floats
from models3d.geometry.rendering.lens import FIELD_OF_VIEW, camera_axes, lens_of, unit
from models3d.geometry.rendering.staging import Staging, reach

Reach = Callable[[Floats, Floats], Floats]
"""How far something extends along (k, 3) directions from an origin."""

_HALF_HEIGHT = float(np.tan(np.radians(FIELD_OF_VIEW / 2)))
_YAW, _PITCH = np.pi / 5, np.pi / 6.5
# From the model to the camera, on the Z-up stage. `iso` is the page's home view.
_HEADINGS: dict[Heading, tuple[float, float, float]] = {
    "iso": (np.sin(_YAW) * np.cos(_PITCH), -np.cos(_YAW) * np.cos(_PITCH), np.sin(_PITCH)),
    "front": (0, -1, 0),
    "back": (0, 1, 0),
    "left": (-1, 0, 0),
    "right": (1, 0, 0),
    "top": (0, 0, 1),
    "bottom": (0, 0, -1),
}


def heading_of(staging: Staging, heading: Heading | None) -> Floats:
    """From the model to the camera, in the world. Without a name, it faces the section."""
    way = np.array(_HEADINGS[heading or "iso"]) @ staging.upright
    if heading is None and (cut := staging.shot.section) and way @ unit(cut.normal) < 0.3:
        way = np.where(unit(cut.normal) * way < -1e-6, -way, way)
    return np.asarray(way)


def named_camera(staging: Staging, outlines: Floats, aspect: float) -> Camera:
    """The six square views are orthographic, so that lengths can be read off them."""
    shot = staging.shot
    square = shot.heading not in (None, "iso")
    fill = 0.96 if shot.bare else (0.7 if square else 0.66) if shot.grid else 0.82
    whole = partial(reach, staging.framed())

    def kept(ways: Floats, origin: Floats) -> Floats:
        return np.maximum(whole(ways, origin, shot.section), around(outlines.reshape(-1, 3))(ways, origin))

    extent = kept if len(outlines) and not shot.frame and not shot.grid else whole
    return fitted(staging, extent, heading_of(staging, shot.heading), aspect, fill, orthographic=square)


def flat_camera(staging: Staging, outlines: Floats, aspect: float) -> Camera:
    assert staging.shot.section
    if not len(outlines):
        low, high = rounding.box(staging.bounds)
        cause = f"The section cuts none of the parts that are shown, which span {list(low)} to {list(high)}."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Move its `point` into the model.")
    extent = partial(reach, staging.framed()) if staging.shot.frame else around(outlines.reshape(-1, 3))
    return fitted(staging, extent, unit(staging.shot.section.normal), aspect, 0.76, orthographic=True)


def around(points: Floats, radius: float = 0) -> Reach:
    return lambda ways, origin: ((points - origin) @ ways.T).max(axis=0) + radius * np.linalg.norm(ways, axis=1)


def fitted(
    staging: Staging, extent: Reach, way: Floats, aspect: float, fill: float, *, orthographic: bool = False
) -> Camera:
    """Looking back along `way`, with what has that extent taking up `fill` of the picture."""
    origin, upright = staging.bounds.mean(axis=0), staging.upright
    right, down, forward = axes = camera_axes(-way, [upright[2], upright[1] * np.sign(way @ upright[2])])
    slopes = np.array([aspect, 1]) * _HALF_HEIGHT * fill
    sides = np.array([right, down, -right, -down]) - (0 if orthographic else np.tile(slopes, 2)[:, None] * forward)
    *reaches, back, front = extent(np.vstack([sides, forward, -forward]), origin)
    positive, negative = np.reshape(reaches, (2, 2))
    middle = np.append((positive - negative) / 2, (back - front) / 2)
    halves, least = (positive + negative) / 2, 1e-6 * staging.size
    if orthographic:
        height = max(2 * float((halves / (aspect, 1)).max()) / fill, least)
        distance, kind = (back + front) / 2 + height, {"height": rounding.significant(height)}
    else:
        distance, kind = max(middle[2] + max((halves / slopes).max(), front * 1.001), least), {"fov": FIELD_OF_VIEW}
    target = origin + middle @ axes
    # Both are rounded alike, so that a square view stays square.
    digits = (
        4
        - int(np.floor(np.log10(kind.get("height", distance))))
        + (5 if np.count_nonzero(way) > 1 and orthographic else 0)
    )
    position, target = (np.round(point, digits) + 0.0 for point in (target + way * distance, target))
    level = abs(forward @ upright[2]) > 1 - 1e-9
    up = rounding.direction(-down if level else upright[2])
    return Camera.model_validate({"position": position.tolist(), "target": target.tolist(), "up": up} | kind)


def widened(staging: Staging, camera: Camera, points: Floats, aspect: float) -> Camera:
    """Enough to hold the points: the reviewer's window may have been wider than the picture."""
    x, y, _ = lens_of(camera, staging.upright, staging.bounds, 1, 1).project(points)
    factor = float(np.nan_to_num(np.maximum(np.abs(x) / aspect, np.abs(y))).max()) / 0.44
    if factor <= 1:
        return camera
    if camera.height:
        return camera.model_copy(update={"height": rounding.significant(camera.height * factor)})
    half = np.arctan(np.tan(np.radians(camera.fov or FIELD_OF_VIEW) / 2) * factor)
    return camera.model_copy(update={"fov": rounding.significant(min(2 * np.degrees(half), 120), 4)})
