import numpy as np

from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, check, counted
from models3d.geometry.areas import chunks
from models3d.geometry.box_tree import Rows, groups
from models3d.geometry.checks.prn.pieces import DOWN, HAIR, LAYER, Piece, solid_pieces
from models3d.geometry.checks.shells import Mask, is_open
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats
from models3d.geometry.topology import Indices, connected_labels, following_corners

_BAND = 4 * LAYER


@check(
    "PRN-005", "Floating islands", "Connect it to what is below, turn the part over, or print with supports.", slow=True
)
def islands(subject: Subject) -> Finding:
    """Finds where printing would start in mid-air: a lowest point with air under it, from which the surface rises by
    at least 0.4 mm before it leads any lower. That is a floating body, or a tip that hangs from above."""
    pieces, doubt = subject.shared(solid_pieces)
    count, spots = 0, []
    for piece in pieces:
        tips = _tips(piece)
        count += len(tips) * len(piece.copies)
        for tip in tips[:MOST_PLACES].tolist():
            spots.append(piece.vertex_spot(tip, float(piece.vertices[tip, 2]), None))
    message = f"{counted(count, 'island')} would start in mid-air." if count else "No floating island."
    return Finding(count > 0, message, count, 0, places=subject.places(spots), unjudged="" if count else doubt)


def _tips(piece: Piece) -> Rows:
    heights = piece.vertices[:, 2]
    starts, ends = piece.triangles.ravel(), following_corners(piece.triangles).ravel()
    lowest = np.zeros(len(heights), bool)
    lowest[piece.used] = heights[piece.used] > LAYER
    for chunk in chunks(len(starts)):
        rises = heights[ends[chunk]] - heights[starts[chunk]]
        lowest[starts[chunk][rises < 0]] = lowest[ends[chunk][rises > 0]] = False
    # A dent that is shallower than half a band shares a band with its way down, in one of two staggered sets of bands.
    basins = np.zeros(len(heights), np.int32)
    for stagger in (0, 0.5):
        if lowest.any():
            basins, drains = _basins(np.floor(heights / _BAND + stagger), starts, ends)
            floors = np.full(len(drains), np.inf)
            np.minimum.at(floors, basins, heights)
            lowest &= ~drains[basins] & (heights <= floors[basins] + HAIR)
    rows = np.flatnonzero(lowest)
    if not len(rows):
        return rows
    carried = _is_carried(piece, piece.vertices[rows] + HAIR * DOWN)
    tips = np.array([rows[group[0]] for group in groups(basins[rows]) if not carried[group].any()], np.intp)
    return tips[np.argsort(-heights[tips], kind="stable")]


def _is_carried(piece: Piece, points: Floats) -> Mask:
    """Whether each lies in material, or within a layer above some."""
    distances, faces = piece.cast(points, DOWN)
    if piece.layered or any(map(is_open, piece.meshes)):
        # On the rim of a face that rests on another, a quarter of the directions meet material.
        within = piece.winding.at(points) > 0.1
    else:
        within = (faces >= 0) & (piece.normals[faces, 2] < 0)
    return np.asarray(within | (distances < LAYER))


def _basins(bands: Floats, starts: Indices, ends: Indices) -> tuple[Indices, Mask]:
    """Labels of vertices that are connected within their band, and whether an edge leads down from each label."""
    steps = np.empty(len(starts), np.int8)
    for chunk in chunks(len(starts)):
        steps[chunk] = np.sign(bands[ends[chunk]] - bands[starts[chunk]])
    labels = connected_labels(len(bands), starts[steps == 0], ends[steps == 0])
    drains = np.zeros(labels.max() + 1, bool)
    drains[labels[starts[steps < 0]]] = drains[labels[ends[steps > 0]]] = True
    return labels, drains
