"""The spot on a scene's surface that is nearest to a point."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.anchors import Anchor, part_at
from models3d.geometry.batches import mesh_bounds
from models3d.geometry.placements import Floats, keeps_shape, place_boxes, stack_placements
from models3d.geometry.scene import Scene
from models3d.geometry.triangle_search import TriangleSearch, nearest_among

# Squared distances stay within float64 up to here.
_FARTHEST = 1e100


class _Search:
    """What is kept between queries. It must not refer to its scene, or the scene would never be freed."""

    def __init__(self, scene: Scene) -> None:
        self._meshes = scene.meshes
        self._parts = scene.parts
        bounds = mesh_bounds(scene.meshes)
        placements = stack_placements(scene.parts)
        self._centres = bounds.mean(axis=1)
        self._keeps_shape = keeps_shape(placements[:, :3, :3])
        self._mesh_searches: dict[tuple[int, bytes], TriangleSearch] = {}
        self.model_parts = [index for index, part in enumerate(scene.parts) if part.role == "model"]
        self.boxes = place_boxes(placements, bounds[[part.mesh for part in scene.parts]])[self.model_parts]

    def nearest_on(self, index: int, point: Floats) -> tuple[Anchor, float]:
        part = self._parts[index]
        mesh, centre, linear = self._meshes[part.mesh], self._centres[part.mesh], part.placement[:3, :3]
        # From here on everything is relative to the part's centre, where float64 has digits to spare.
        offset = point - part.placement[:3, 3] - linear @ centre
        # Stretching changes which triangle is nearest, so a stretched part cannot share its mesh's search.
        shared = self._keeps_shape[index]
        key = (part.mesh, b"" if shared else linear.tobytes())
        if key not in self._mesh_searches:
            vertices = mesh.vertices - centre
            self._mesh_searches[key] = TriangleSearch(vertices if shared else vertices @ linear.T, mesh.triangles)
        face = self._mesh_searches[key].nearest_triangle(np.linalg.solve(linear, offset) if shared else offset)
        weights, distance = _nearest_weights((mesh.vertices[mesh.triangles[face]] - centre) @ linear.T, offset)
        return Anchor(index, face, tuple(weights.tolist())), distance


_searches: WeakKeyDictionary[Scene, _Search] = WeakKeyDictionary()


def nearest_anchor(scene: Scene, point: Sequence[float] | Floats, part: int | None = None) -> tuple[Anchor, float]:
    """The anchor and its distance, on the given part or else on any whose role is `model`."""
    target = np.asarray(point, dtype=np.float64)
    if not np.abs(target).max() < _FARTHEST:
        message = f"The point {target.tolist()} is nowhere near the model."
        raise MeshCueError(Code.INVALID_INPUT, message, "Give a point in the file's frame, on or near the surface.")
    if scene not in _searches:
        _searches[scene] = _Search(scene)
    search = _searches[scene]
    if part is not None:
        part_at(scene, part)
        return search.nearest_on(part, target)
    return nearest_among(search.boxes, target, lambda index: search.nearest_on(search.model_parts[index], target))


def _nearest_weights(corners: Floats, point: Floats) -> tuple[Floats, float]:
    """Tries the three sides as well as the inside, which keeps slivers and zero-area triangles exact."""
    sides = corners[[1, 2, 0]] - corners
    squares = np.einsum("ij,ij->i", sides, sides)
    along = np.einsum("ij,ij->i", point - corners, sides) / np.where(squares > 0, squares, 1)
    along = np.clip(along, 0, 1)[:, None]
    candidates = (1 - along) * np.eye(3) + along * np.eye(3)[[1, 2, 0]]
    second, third = np.linalg.lstsq((corners[1:] - corners[0]).T, point - corners[0])[0]
    if min(second, third, 1 - second - third) >= 0:
        candidates = np.vstack([[1 - second - third, second, third], candidates])
    distances = np.linalg.norm(candidates @ corners - point, axis=1)
    return candidates[distances.argmin()], float(distances.min())
