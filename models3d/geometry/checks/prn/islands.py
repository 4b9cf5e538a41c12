import numpy as np

from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, check, counted
from models3d.geometry.box_tree import Rows, groups
from models3d.geometry.checks.prn.pieces import DOWN, HAIR, LAYER, Piece, solid_pieces
from models3d.geometry.checks.shells import Mask
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats
from models3d.geometry.topology import Indices, connected_labels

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
    starts, ends = piece.triangles.ravel(), piece.triangles[:, [1, 2, 0]].ravel()
    lowest = np.zeros(len(heights), bool)
    lowest[piece.used] = heights[piece.used] > LAYER
    lowest[starts[heights[ends] < heights[starts]]] = lowest[ends[heights[starts] < heights[ends]]] = False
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
    # On the rim of a face that rests on another, a quarter of the directions meet material.
    carried = piece.winding.at(piece.vertices[rows] + HAIR * DOWN) > 0.1
    carried |= piece.cast(piece.vertices[rows] + HAIR * DOWN, DOWN)[0] < LAYER
    tips = np.array([rows[group[0]] for group in groups(basins[rows]) if not carried[group].any()], np.intp)
    return tips[np.argsort(-heights[tips], kind="stable")]


def _basins(bands: Floats, starts: Indices, ends: Indices) -> tuple[Indices, Mask]:
    """Labels of vertices that are connected within their band, and whether an edge leads down from each label."""
    steps = bands[ends] - bands[starts]
    labels = connected_labels(len(bands), starts[steps == 0], ends[steps == 0])
    drains = np.zeros(labels.max() + 1, bool)
    drains[labels[starts[steps < 0]]] = drains[labels[ends[steps > 0]]] = True
    return labels, drains
