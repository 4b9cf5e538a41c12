"""The places of an edge that a measurement snaps to."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.box_tree import norms
from models3d.geometry.edges import Edge, edge_at
from models3d.geometry.primitives import Circle, Line, Vector
from models3d.geometry.scene import Scene
from models3d.geometry.triangle_search import nearest_weights

Landmark = tuple[Literal["vertex", "midpoint", "center"], Vector]


def edge_if_any(scene: Scene, part: int, point: Sequence[float], *, tangent: bool = False) -> Edge | None:
    try:
        return edge_at(scene, part, point, tangent=tangent)
    except MeshCueError as error:
        if error.code is not Code.NO_SURFACE:
            raise
        return None


def landmark_near(edge: Edge, point: Sequence[float], reach: float) -> Landmark | None:
    """The nearest of the edge's ends, a line's midpoint and a circle's centre."""
    found: list[Landmark] = [] if edge.closed else [("vertex", edge.points[0]), ("vertex", edge.points[-1])]
    if isinstance(edge.curve, Line):
        found.append(("midpoint", edge.midpoint))
    elif isinstance(edge.curve, Circle):
        found.append(("center", edge.curve.center))
    near = [landmark for landmark in found if norms(landmark[1] - point) <= reach]
    return min(near, key=lambda landmark: float(norms(landmark[1] - point)), default=None)


def nearest_on(edge: Edge, point: Sequence[float]) -> Vector:
    sides = np.stack([edge.points[:-1], edge.points[1:], edge.points[1:]], axis=1)
    spots = nearest_weights(sides, np.broadcast_to(np.asarray(point, np.float64), (len(sides), 3)))[1]
    return np.asarray(spots[norms(spots - point).argmin()])
