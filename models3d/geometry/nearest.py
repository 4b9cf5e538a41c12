"""The spots on a scene's surface that are nearest to points."""

from numpy.typing import ArrayLike

from models3d.geometry.anchors import Anchor, part_at
from models3d.geometry.box_tree import point_bound
from models3d.geometry.scene import Scene
from models3d.geometry.scene_search import Hits, checked_points, scene_search


def closest_points(scene: Scene, points: ArrayLike, part: int | None = None) -> Hits:
    """For (n, 3) points, on the given part or else on any whose role is `model`."""
    targets, search = checked_points(points), scene_search(scene)
    if part is not None:
        part_at(scene, part)
    _, parts, faces = search.best(
        len(targets), part, point_bound(targets), lambda index, rows: search.nearest_on(index, targets[rows])
    )
    return search.hits(parts, faces, targets, targets)


def nearest_anchor(scene: Scene, point: ArrayLike, part: int | None = None) -> tuple[Anchor, float]:
    """The anchor and its distance."""
    hits = closest_points(scene, point, part)
    return hits.anchor(0), float(hits.distances[0])
