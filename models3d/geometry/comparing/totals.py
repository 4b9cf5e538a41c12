"""The volume and size of each side, in the common frame."""

from collections.abc import Collection, Sequence

import numpy as np

from models3d.geometry.box_tree import bounds_of
from models3d.geometry.comparing.edits import vertices_of
from models3d.geometry.comparing.skins import enclosed_volume
from models3d.geometry.mass import mass_of
from models3d.geometry.matching import Body
from models3d.geometry.placements import Floats, place_boxes
from models3d.geometry.scene import Matrix
from models3d.geometry.scene_search import scene_search

# With more CAD shapes than this, those that both versions have are weighed by their triangles.
_MOST_INTEGRATED = 20


def volume_of(body: Body, *, exact: bool = True) -> float | None:
    """None where it is not closed."""
    mesh = body.mesh
    if exact and mesh.brep is not None:
        volume = mass_of(body.scene, body.part).volume
        return volume and volume * float(body.frame[0, 0]) ** 3
    volume = enclosed_volume(mesh)
    if volume is None and mesh.brep is not None:
        return volume_of(body)
    return volume and abs(volume * float(np.linalg.det(body.placement)))


def volumes_of(old: Sequence[Body], new: Sequence[Body]) -> list[float | None]:
    shared: Collection[bytes] = ()
    if len({body.mesh for body in new}) > _MOST_INTEGRATED:
        shared = {body.digest for body in old} & {body.digest for body in new}
    sides = [[volume_of(body, exact=not shared or body.digest not in shared) for body in side] for side in (old, new)]
    return [sum(filter(None, side)) if None not in side else None for side in sides]


def size_of(bodies: Sequence[Body], motion: Matrix) -> Floats:
    """The sides of their bounds after `motion`. Only parts whose boxes could stick out are looked at."""
    loose = [scene_search(body.scene).boxes[body.part] for body in bodies]
    boxes = place_boxes(np.array([motion @ body.frame for body in bodies]), np.array(loose))
    bounds = np.array([[np.inf] * 3, [-np.inf] * 3])
    extremes = np.r_[boxes[:, 0].argmin(axis=0), boxes[:, 1].argmax(axis=0)].tolist()
    for index in dict.fromkeys([*extremes, *range(len(bodies))]):
        if (boxes[index, 0] < bounds[0]).any() or (boxes[index, 1] > bounds[1]).any():
            own = bounds_of(vertices_of(bodies[index], motion))
            bounds = np.array([np.minimum(bounds[0], own[0]), np.maximum(bounds[1], own[1])])
    return np.asarray(bounds[1] - bounds[0])
