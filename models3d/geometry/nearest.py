"""The spots on a scene's surface that are nearest to points."""

import numpy as np
from numpy.typing import ArrayLike

from models3d.geometry.anchors import Anchor, part_at, place_of
from models3d.geometry.box_tree import norms, point_bound
from models3d.geometry.enclosure import outward_signs
from models3d.geometry.placements import Floats, keeps_shape, place_points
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


def true_nearest(scene: Scene, anchor: Anchor, point: ArrayLike) -> tuple[Floats, Floats]:
    """The place and normal at the point's nearest anchor; for CAD, the nearest of the true face, not of its chord."""
    part = scene.parts[anchor.part]
    mesh, linear = scene.meshes[part.mesh], part.placement[:3, :3]
    if mesh.brep is None or mesh.triangle_faces is None or not keeps_shape(linear):
        place = place_of(scene, anchor)
        return np.array(place.point), np.array(place.normal)
    from models3d.geometry.brep.faces import project_onto_face

    target = checked_points(point)[0]
    local = np.linalg.solve(linear, target - part.placement[:3, 3])
    spot, normal = project_onto_face(mesh.brep, int(mesh.triangle_faces[anchor.face]), local)
    placed, chord = place_points(part.placement, spot), place_of(scene, anchor)
    # From afar, the projection may settle on the wrong side of a curved face.
    if norms(placed - target) > norms(target - chord.point):
        return np.array(chord.point), np.array(chord.normal)
    return placed, outward_signs(mesh, anchor.face) * linear @ normal / norms(linear @ normal)
