"""How far a mesh's edges may lie from the curves that they stand for.

The slivers of a narrow fillet along a wide arc barely bend from each other, and yet all cut across that arc. Only the
turn from one long edge to the next shows it.
"""

import numpy as np

from models3d.geometry.box_tree import dots, norms
from models3d.geometry.comparing.skins import Skin
from models3d.geometry.connectivity import NO_NEIGHBOUR
from models3d.geometry.placements import Floats
from models3d.geometry.ragged import spread

_FLAT = np.cos(np.radians(0.2))
_SHARPEST_TURN = np.radians(50)
# The chords of one curve are within this factor of each other's length.
_LIKE = 2.2
_MOST_AT_A_VERTEX = 24


def chord_sags(skin: Skin, rows: slice) -> Floats:
    """For each of those triangles, the most among its sides. A chord sags by its length times its turn, over 8."""
    triangles, across = skin.triangles[rows], skin.neighbours[rows]
    is_bent = (across != NO_NEIGHBOUR) & (dots(skin.normals[across], skin.normals[rows, None]) < _FLAT)
    owners = np.nonzero(is_bent)[0]
    # Each edge is here once in either direction, from its two triangles.
    starts, ends = triangles[is_bent], triangles[:, [1, 2, 0]][is_bent]
    runs = skin.vertices[ends] - skin.vertices[starts]
    lengths = np.maximum(norms(runs), 1e-100)
    ways, order = runs / lengths[:, None], np.argsort(starts)
    sags = np.zeros(len(triangles))
    for at, sign in ((ends, 1), (starts, -1)):
        first, last = (np.searchsorted(starts[order], at, side) for side in ("left", "right"))
        edges, places = spread(first, np.minimum(last - first, _MOST_AT_A_VERTEX))
        following = order[places]
        turns = np.arccos(np.clip(sign * dots(ways[edges], ways[following]), -1, 1))
        is_like = np.abs(np.log(lengths[following] / lengths[edges])) < np.log(_LIKE)
        least = np.full(len(starts), np.inf)
        np.minimum.at(least, edges[is_like], turns[is_like])
        np.maximum.at(sags, owners, np.where(least < _SHARPEST_TURN, least, 0) * lengths / 8)
    return sags
