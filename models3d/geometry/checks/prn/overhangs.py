import numpy as np

from meshcue.contract.quality.checks import MOST_PLACES
from meshcue.contract.quality.profiles import Limits
from models3d.findings import Finding, check
from models3d.geometry.box_tree import Rows, norms
from models3d.geometry.checks.prn.bed_faces import SUGGESTION, other_lies, overhanging
from models3d.geometry.checks.prn.pieces import DOWN, HAIR, LAYER, Piece, solid_pieces
from models3d.geometry.checks.prn.sampling import Samples, samples_of
from models3d.geometry.checks.shells import Mask
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats

_LEAST_AREA = 2
_LEDGE = 0.5
_HEADINGS = np.radians([0, 90, 45, 135])
_REMEDY = "chamfer the overhang or print with supports."


@check("PRN-002", "Overhang", _REMEDY.capitalize(), slow=True)
def overhangs(subject: Subject) -> Finding:
    """Finds patches from 2 mm² that lean further from the vertical than the limit. Faces on the bed or on another body
    do not count, nor do ledges under 0.5 mm, nor ceilings and arches with walls on both sides within `bridge`. If one
    of the part's largest flat sides would halve the area, the place names it as `bed_face`."""
    limits, found = subject.limits, []
    for piece, every in subject.shared(samples_of).items():
        samples = every.only(hanging(piece, every) & (-every.normals[:, 2] > overhanging(limits)))
        for patch in samples.patches(piece, np.flatnonzero(~_held(piece, samples, limits)), _LEAST_AREA):
            found.append((float(samples.areas[patch].sum()), piece, samples.only(patch)))
    if not found:
        return Finding(
            False,
            "No overhang needs support.",
            None,
            limits.overhang,
            "degrees",
            unjudged=subject.shared(solid_pieces)[1],
        )
    found.sort(key=lambda entry: -entry[0])
    spots, better = [], {}
    for area, piece, samples in found[:MOST_PLACES]:
        if piece not in better:
            better[piece] = _better_face(piece, limits, sum(area for area, other, _ in found if other is piece))
        row = samples.middle(np.arange(len(samples.areas)))
        angle = round(float(leaning(samples.normals[row])), 1)
        spots.append(piece.spot(int(samples.triangles[row]), samples.points[row], area, angle, better[piece]))
    steepest = round(max(float(leaning(samples.normals).max()) for _, _, samples in found), 1)
    total = sum(area * len(piece.copies) for area, piece, _ in found)
    remedy = SUGGESTION + _REMEDY if any(face is not None for face in better.values()) else ""
    message = f"{total:,.0f} mm² overhang, by up to {steepest:g}°."
    return Finding(True, message, steepest, limits.overhang, "degrees", subject.places(spots), next=remedy)


def leaning(normals: Floats) -> Floats:
    return np.asarray(np.degrees(np.arcsin(np.clip(-normals[..., 2], 0, 1))))


def hanging(piece: Piece, samples: Samples) -> Mask:
    """Facing down, with neither the bed nor another body underneath."""
    chosen = (samples.normals[:, 2] < 0) & (samples.points[:, 2] > LAYER)
    chosen[chosen] = ~piece.buried(samples.points[chosen] + HAIR * samples.normals[chosen])
    return np.asarray(chosen)


def _held(piece: Piece, samples: Samples, limits: Limits) -> Mask:
    """Whether walls beside it, a little lower down, carry each sample."""
    flat = samples.normals[:, 2] < -0.999
    below = np.minimum(piece.cast(samples.points, DOWN)[0], samples.points[:, 2])
    # An arch as wide as a bridge springs from its walls about a sixth of that below its crown.
    drops = np.minimum(np.where(flat, LAYER / 2, limits.bridge / 6), below / 2)
    starts, held = samples.points + drops[:, None] * DOWN, below <= LAYER
    is_wall = np.append(-piece.normals[:, 2] <= overhanging(limits), False)
    nearest, towards = np.full(len(held), np.inf), np.zeros((len(held), 3))

    def try_span(rows: Rows, ways: Floats) -> None:
        reaches = []
        for way in (ways, -ways):
            distances, faces = piece.cast(starts[rows], way)
            distances[~is_wall[faces]] = np.inf
            nearer = distances < nearest[rows]
            nearest[rows[nearer]], towards[rows[nearer], :2] = distances[nearer], piece.normals[faces[nearer], :2]
            reaches.append(distances)
        held[rows] = (sum(reaches) <= limits.bridge + HAIR) | (flat[rows] & (nearest[rows] <= _LEDGE))

    for heading in _HEADINGS:
        try_span(np.flatnonzero(~held), np.array([np.cos(heading), np.sin(heading), 0]))
    # A bridge that runs askew to those headings is square to its nearest wall.
    rows = np.flatnonzero(~held & (nearest <= limits.bridge) & towards.any(axis=1))
    try_span(rows, towards[rows] / norms(towards[rows])[:, None])
    return np.asarray(held)


def _better_face(piece: Piece, limits: Limits, area: float) -> Floats | None:
    lies = other_lies(piece, limits)
    return lies[0].down if lies and lies[0].overhang <= area / 2 else None
