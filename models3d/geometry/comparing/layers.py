"""The surfaces behind the nearest one.

Where parts touch or overlap, a facet can sag past another part's face. What stands for a point on the other side is
then not the triangle nearest to it.
"""

import numpy as np

from models3d.geometry.areas import chunks
from models3d.geometry.box_tree import Rows, dots, norms, reach_bound
from models3d.geometry.comparing.skins import Nearest, Skin
from models3d.geometry.placements import Floats
from models3d.geometry.triangle_search import nearest_weights

_ALIKE = np.cos(np.radians(45))
_SQUARE = 0.98
# A point can be in the boxes of hundreds of slivers.
_POINTS_AT_ONCE = 1_000


def layers_at(skin: Skin, points: Floats, normals: Floats, reach: Floats, level: float) -> tuple[Rows, Nearest]:
    """Pairs of a point's row and a triangle within its reach that faces its way.

    The triangle lies square above or below the point, or beside it and within `level` of its plane.
    """
    found = []
    for chunk in chunks(len(points), _POINTS_AT_ONCE):
        rows, triangles, _ = skin.box_tree.candidates(np.arange(len(points))[chunk], reach_bound(points, reach))
        facing = skin.normals[triangles]
        heights = np.abs(dots(points[rows] - skin.vertices[skin.triangles[triangles, 0]], facing))
        kept = (dots(facing, normals[rows]) > _ALIKE) & (heights <= reach[rows])
        rows, triangles = rows[kept], triangles[kept]
        weights, feet = nearest_weights(skin.corners(triangles), points[rows])
        is_opposite = (heights[kept] >= _SQUARE * norms(points[rows] - feet)) | (heights[kept] <= level)
        found.append([column[is_opposite] for column in (rows, triangles, weights, feet)])
    rows, triangles, weights, feet = map(np.concatenate, zip(*found, strict=True))
    return rows, (triangles, weights, feet)
