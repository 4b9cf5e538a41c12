"""A camera as one matrix.

Clip coordinates are (X, Y, Q, W). X/W and Y/W count pixels from the centre of the top left one. Q/W is the closeness:
positive, larger when nearer, and linear across the screen for both kinds of camera.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from meshcue.contract.drawing.views import Camera
from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.placements import Floats
from models3d.geometry.scene import Matrix

FIELD_OF_VIEW = 28.0
# As a share of the way to the target, or of the model's size where that is less.
_NEAR = 1e-4
# In sizes of the model: past these, float64 cannot tell its pixels apart.
_SMALLEST_VIEW, _LARGEST_VIEW = 1e-9, 1e9

Reals = NDArray[np.floating[Any]]


@dataclass(frozen=True, eq=False)
class Lens:
    eye: Floats
    axes: Floats
    """(3, 3): right, down and forward."""
    distance: float
    """To the target."""
    scale: float
    """Pixels a unit: at depth 1 in perspective, else at any depth."""
    centre: tuple[float, float]
    width: int
    height: int
    near: float
    """The least W that is drawn."""
    far: float | None
    """For an orthographic camera, a depth behind everything. It also sees what is behind its position."""

    @cached_property
    def _projection(self) -> Matrix:
        scale, (x, y) = self.scale, self.centre
        if self.far is None:
            return np.array([[scale, 0, x, 0], [0, scale, y, 0], [0, 0, 0, 1], [0, 0, 1, 0]], np.float64)
        return np.array([[scale, 0, 0, x], [0, scale, 0, y], [0, 0, -1, self.far], [0, 0, 0, 1]], np.float64)

    @cached_property
    def unprojection(self) -> Matrix:
        """From clip coordinates to the camera's own."""
        return np.asarray(np.linalg.inv(self._projection), np.float64)

    @cached_property
    def borders(self) -> Floats:
        """(4, 4): planes in clip coordinates, each positive a pixel or more beyond one side of the picture."""
        return np.array([[-1, 0, 0, -1], [1, 0, 0, -self.width], [0, -1, 0, -1], [0, 1, 0, -self.height]], np.float64)

    def clip_matrices(self, placements: Floats) -> Floats:
        # The eye is taken off first, while far coordinates still cancel exactly.
        relative = placements.copy()
        relative[..., :3, 3] -= self.eye
        relative[..., :3, :] = self.axes @ relative[..., :3, :]
        return self._projection @ relative

    def clip(self, points: ArrayLike) -> Floats:
        """(4, n) from (n, 3) points in the world."""
        seen = self.axes @ (np.asarray(points, np.float64).reshape(-1, 3) - self.eye).T
        return self._projection[:, :3] @ seen + self._projection[:, 3:]

    def project(self, points: ArrayLike) -> Floats:
        """(3, n): x, y and depth. NaN for a point behind the near plane."""
        clip = self.clip(points)
        x, y, closeness = clip[:3] / np.where(clip[3] >= self.near, clip[3], np.nan)
        return np.array([x, y, self.depth_of(closeness)])

    def unproject(self, x: Reals, y: Reals, depth: Reals) -> Floats:
        """(n, 3) in the world."""
        size = self.pixel_size(depth)
        seen = np.stack([(x - self.centre[0]) * size, (y - self.centre[1]) * size, depth], axis=-1)
        return np.asarray(seen @ self.axes + self.eye, np.float64)

    def depth_of(self, closeness: Reals) -> Reals:
        return 1 / closeness if self.far is None else self.far - closeness

    def pixel_size(self, depth: Any) -> Any:
        return depth / self.scale if self.far is None else 1 / self.scale

    def clip_plane(self, point: Floats, normal: Floats) -> Floats:
        """(4,): its product with clip coordinates is the distance in front of the plane."""
        return np.asarray(np.append(self.axes @ normal, normal @ (self.eye - point)) @ self.unprojection)

    def towards_eye(self, points: Floats) -> Floats:
        """(n, 3) unit vectors."""
        ways = self.eye - points if self.far is None else np.broadcast_to(-self.axes[2], points.shape)
        return np.asarray(ways / np.maximum(np.linalg.norm(ways, axis=1, keepdims=True), 1e-300))

    def through(self, x: float, y: float) -> "Lens":
        """One pixel, centred on that spot: a single ray."""
        return replace(self, centre=(self.centre[0] - x, self.centre[1] - y), width=1, height=1)


def unit(vector: ArrayLike) -> Floats:
    scaled = np.asarray(vector, np.float64) / (np.abs(np.asarray(vector)).max() or 1)
    return np.asarray(scaled / (np.linalg.norm(scaled) or 1))


def camera_axes(forward: Floats, ups: list[Floats]) -> Floats:
    """With the first of `ups` that does not lie along `forward`."""
    right = next(side for up in ups if np.linalg.norm(side := np.cross(forward, unit(up))) > 1e-6)
    return np.array([unit(right), np.cross(forward, unit(right)), forward])


def lens_of(camera: Camera, upright: Floats, bounds: Floats, width: int, height: int) -> Lens:
    """`upright` holds the world's directions of the stage's X, Y and Z, and `bounds` everything that is drawn."""
    eye, size = np.array(camera.position), float(np.linalg.norm(bounds[1] - bounds[0])) or 1
    reach = np.abs([camera.position, camera.target] - bounds[0]).max()
    if reach > _LARGEST_VIEW * size or camera.position == camera.target:
        cause = "The camera needs a `position` and a `target` that differ and are near the model"
        raise MeshCueError(Code.INVALID_INPUT, f"{cause}, which spans {bounds.tolist()}.", "Mend it, or name a view.")
    way = camera.target - eye
    distance = float(np.linalg.norm(way))
    spread = camera.height or 2 * np.tan(np.radians(camera.fov or FIELD_OF_VIEW) / 2)
    if not _SMALLEST_VIEW < spread / (size if camera.height else 1) < _LARGEST_VIEW or not distance:
        cause = f"The camera sees too little or too much of a model that is {size:.4g} across."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Mend its `height` or `fov`, or name a view.")
    forward = unit(way)
    # Straight down or up, the picture's top is where a turntable camera would leave it.
    ups = [np.array(camera.up or upright[2]), upright[2], upright[1] * -np.sign(forward @ upright[2])]
    far = float((bounds.mean(axis=0) - eye) @ forward + 2 * size) if camera.height else None
    near = 0.5 if camera.height else _NEAR * max(min(distance, size), _NEAR * size)
    centre = (width - 1) / 2, (height - 1) / 2
    return Lens(eye, camera_axes(forward, ups), distance, height / spread, centre, width, height, near, far)
