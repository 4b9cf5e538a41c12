"""Facets that stand across a spline face, as a mesher leaves them when it covers the face from its outline alone.

Their corners are on the true surface, but they meet their neighbours at creases, which bound no sag.
"""

import numpy as np

from models3d.geometry.box_tree import Rows, dots
from models3d.geometry.comparing.skins import Mask, Skin
from models3d.geometry.placements import Floats

# More than two facets of a twelve-sided circle add to a true edge.
_SHARPER = np.radians(35)


def are_folded(skin: Skin, triangles: Rows, other: Skin) -> Mask:
    """Whether each has a side that turns far more than the other skin does at one of that side's ends."""
    sharpest = _sharpest_at(other, skin.corners(triangles).reshape(-1, 3)).reshape(-1, 3)
    return np.asarray((skin.turns(triangles) > np.minimum(sharpest, sharpest[:, [1, 2, 0]]) + _SHARPER).any(axis=1))


def _sharpest_at(skin: Skin, points: Floats) -> Floats:
    """The greatest turn among the edges that meet there."""
    nearest, weights, _ = skin.nearest(points)
    ring = skin.around(skin.triangles[nearest])
    turns, at_vertex = skin.turns(ring), np.zeros(len(skin.vertices))
    np.maximum.at(at_vertex, skin.triangles[ring], np.maximum(turns, turns[:, [2, 0, 1]]))
    return dots(weights, at_vertex[skin.triangles[nearest]])
