"""The lines and arcs in a mesh's chain of edges. A mesh does not say where one ends and the next begins."""

import numpy as np

from meshcue.contract.errors import MeshCueError
from models3d.geometry.box_tree import norms
from models3d.geometry.edges.edge import Edge
from models3d.geometry.fitting import distances, fit
from models3d.geometry.placements import Floats
from models3d.geometry.polylines import halfway, length_of, without_collinear
from models3d.geometry.primitives import Circle, Line, Vector
from models3d.geometry.triangle_search import nearest_weights

# Of the chain's size, and of its coordinates, which text formats round to six or seven digits.
_OF_SIZE = 2e-5
_OF_COORDINATES = 1e-6
# The chords of one arc are about equal; a side that is this much longer than its neighbours is a line.
_LONGER = 2.5


def polyline_edge(points: Floats) -> Edge:
    """All of a (k, 3) chain, which repeats its start if it is closed."""
    points, closed = _simplified(points)
    if len(points) == 2:
        length = length_of(points)
        line = Line(points.mean(axis=0), (points[1] - points[0]) / (length or 1))
        return Edge(points, False, length, line.point, line)
    circle = circle_through(points, _tolerance(points))
    if circle is None:
        return Edge(points, closed, length_of(points), halfway(points), None)
    angles = 2 * np.arcsin(np.minimum(norms(np.diff(points, axis=0)) / (2 * circle.radius), 1))
    outwards = halfway(points) - circle.center
    midpoint = circle.center + outwards * circle.radius / norms(outwards)
    return Edge(points, closed, circle.radius * (2 * np.pi if closed else float(angles.sum())), midpoint, circle)


def piece_of(points: Floats, spot: Vector) -> Edge:
    """The line or arc of the chain that `spot` is on; all of the chain where it has no such pieces."""
    whole = polyline_edge(points)
    if whole.curve:
        return whole
    points, tolerance = whole.points, _tolerance(whole.points)
    sides = np.stack([points[:-1], points[1:], points[1:]], axis=1)
    seed = int(norms(nearest_weights(sides, np.broadcast_to(spot, (len(sides), 3)))[1] - spot).argmin())
    if whole.closed:
        points, seed = np.concatenate([points[:-1], points[:-1], points]), seed + len(sides)
    if (arc := _arc_around(points, seed, tolerance)) is not None:
        return polyline_edge(arc)
    lengths = norms(np.diff(points, axis=0))
    neighbours = [side for side in (seed - 1, seed + 1) if 0 <= side < len(lengths)]
    is_line = all(
        lengths[seed] > _LONGER * lengths[side] or _arc_around(points, side, tolerance) is not None
        for side in neighbours
    )
    return polyline_edge(points[seed : seed + 2]) if is_line else whole


def _arc_around(points: Floats, side: int, tolerance: float) -> Floats | None:
    """Three equal chords on one circle start an arc, which then takes in every point that follows on that circle."""
    lengths = norms(np.diff(points, axis=0))
    for first in range(max(side - 2, 0), min(side, len(lengths) - 3) + 1):
        last, chords = first + 3, lengths[first : first + 3]
        if np.ptp(chords) > 0.02 * chords.max() or not (circle := circle_through(points[first : last + 1], tolerance)):
            continue
        while True:
            on = np.append(distances(circle, points) <= 2 * tolerance, False)
            short = np.append(lengths < _LONGER * chords.max(), False)
            wider = first - int(on[first - 1] and short[first - 1]), last + int(on[last + 1] and short[last])
            if wider == (first, last) or not (grown := circle_through(points[wider[0] : wider[1] + 1], tolerance)):
                return points[first : last + 1]
            (first, last), circle = wider, grown
    return None


def circle_through(points: Floats, tolerance: float) -> Circle | None:
    # Any three points are on a circle.
    if len(points) < 4:
        return None
    try:
        found = fit("circle", points, robust=False)
    except MeshCueError:
        return None
    return found.primitive if isinstance(found.primitive, Circle) and found.form_error <= 4 * tolerance else None


def _simplified(points: Floats) -> tuple[Floats, bool]:
    closed = len(points) > 3 and np.array_equal(points[0], points[-1])
    kept = without_collinear(points[:-1] if closed else points, _tolerance(points) / 4, closed=closed)
    return np.concatenate([kept, kept[:1]]) if closed else kept, closed


def _tolerance(points: Floats) -> float:
    size = float(norms(np.ptp(points, axis=0)))
    return min(max(_OF_SIZE * size, _OF_COORDINATES * float(np.abs(points).max())), 1e-3 * size)
