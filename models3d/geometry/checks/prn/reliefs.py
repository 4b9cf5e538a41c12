"""Low ridges on a surface, such as embossed text. They carry no load, so they need not be as thick as a wall."""

import numpy as np

from models3d.geometry.box_tree import Rows, dots, norms
from models3d.geometry.checks.prn.pieces import HAIR, Piece
from models3d.geometry.checks.prn.sampling import Samples
from models3d.geometry.checks.prn.soundings import Soundings
from models3d.geometry.checks.shells import Mask
from models3d.geometry.fitting.shapes import frames
from models3d.geometry.placements import Floats

# In wall limits.
_HIGHEST = 2.01
NARROWEST = 0.25
# Cosines: a ray meets a fillet at the foot of a ridge at a slant.
_UNDERFOOT = 0.2
_ACROSS = 0.7
_CURVED = np.sin(np.radians(0.5))


def in_relief(piece: Piece, samples: Samples, found: Soundings, rows: Rows, limit: float) -> Mask:
    """Whether each thin sample is on a ridge that ends soon above it, and has a floor on both sides soon below."""
    is_relief, highest = np.zeros(len(rows), bool), _HIGHEST * limit
    if not len(rows):
        return is_relief
    points, normals, far_normals = samples.points[rows], samples.normals[rows], piece.normals[found.faces[rows]]
    through = -normals * found.distances[rows, None]
    near, far = points + HAIR * normals, points + through + HAIR * far_normals
    # The two sides of a curved stroke are parallel only to the way in which it rises.
    rising = np.cross(normals, far_normals)
    sines = norms(rising)[:, None]
    first = np.where(sines > _CURVED, rising / np.maximum(sines, _CURVED), frames(normals)[:, 0])
    second, is_hemmed = np.cross(normals, first), np.zeros(len(rows), bool)
    for degrees in (0, 180, 90, 270, 45, 225, 135, 315):
        # Further ways are tried only where something is near: the next stroke may have been in the way of the floor.
        own = np.flatnonzero(~is_relief & (is_hemmed | (degrees % 90 == 0)))
        ways = np.cos(np.radians(degrees)) * first[own] + np.sin(np.radians(degrees)) * second[own]
        distances, floors = piece.cast(near[own], ways)
        is_met = (distances < 2 * highest) & (np.abs(dots(piece.normals[floors], normals[own])) < _ACROSS)
        is_hemmed[own[is_met]] = True
        own, ups = own[is_met], piece.normals[floors[is_met]]
        above = piece.cast(points[own] + through[own] / 2, ups)[0]
        below = np.maximum(
            *(_drop(piece, at[own], side[own], ups) for at, side in ((near, normals), (far, far_normals)))
        )
        is_relief[own] = above + below <= highest
    return is_relief


def _drop(piece: Piece, points: Floats, normals: Floats, ups: Floats) -> Floats:
    """To the floor, from beside a face that may have draft. Infinite where there is none."""
    downs = normals * dots(normals, ups)[:, None] - ups
    downs /= np.maximum(norms(downs), 1e-300)[:, None]
    distances, floors = piece.cast(points, downs)
    return np.where(dots(piece.normals[floors], ups) > _UNDERFOOT, distances * -dots(downs, ups), np.inf)
