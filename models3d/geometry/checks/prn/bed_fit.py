import numpy as np
from scipy.spatial import ConvexHull
from scipy.spatial.transform import Rotation

from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, check
from models3d.geometry.checks.prn.bed_faces import SUGGESTION, other_lies
from models3d.geometry.checks.prn.pieces import DOWN, HAIR, Copy, Piece, pieces_of
from models3d.geometry.checks.slicer_bed import Bed
from models3d.geometry.checks.subject import Subject
from models3d.geometry.placements import Floats

_CUBE = (256, 256, 256)
# Bambu Studio and OrcaSlicer lay plates out on a grid with a fifth of a bed between them.
_PLATE_PITCH = 1.2
_TURNS = Rotation.from_rotvec(np.outer(np.arange(180), (0, 0, 1)), degrees=True).as_matrix()[:, :2, :2]
_REMEDY = "scale it down, split it, or set `bed` in `limits`."


@check("PRN-004", "Does not fit the bed", _REMEDY.capitalize(), slow=True)
def bed_fit(subject: Subject) -> Finding:
    """Measures how far a part sticks out of the build volume. Its position does not count, and it may be turned about
    the vertical, in steps of 1°. In a slicer project, an object on a plate must lie within the project's own bed where
    it stands; one that is beside every plate is judged by its size."""
    found = []
    for piece in subject.shared(pieces_of):
        own = piece.slicer.bed if piece.slicer and not subject.limits.bed else None
        bed, points = own or Bed.box(*subject.limits.bed or _CUBE), piece.vertices[piece.used]
        by_size = _when_turned(points, bed)
        for copy in piece.copies if own else piece.copies[:1]:
            excess = _where_it_stands(subject, copy, points, bed) if own else None
            excess = by_size if excess is None else excess
            if excess.max() > HAIR:
                found.append((float(excess.max()), int(excess.argmax()), piece, copy, bed))
    if not found:
        return Finding(False, "Fits the bed.", 0, 0, "mm")
    found.sort(key=lambda entry: -entry[0])
    spots = []
    for amount, row, piece, copy, bed in found[:MOST_PLACES]:
        down = _fitting_face(subject, piece, bed)
        spots.append(piece.vertex_spot(int(piece.used[row]), amount, amount, down, copy))
    amount, _, piece, _, bed = found[0]
    sizes = (
        " × ".join(f"{round(side, 1):g}" for side in sides)
        for sides in (piece.size, (*np.ptp(bed.outline, axis=0), bed.height))
    )
    message = "A part of {} mm sticks out of the {} mm bed by ".format(*sizes) + f"{round(amount, 2):g} mm."
    remedy = SUGGESTION + _REMEDY if any(spot.bed_face is not None for spot in spots) else ""
    if piece.slicer and _when_turned(piece.vertices[piece.used], bed).max() <= HAIR:
        remedy = "Move it onto its plate."
    return Finding(True, message, amount, 0, "mm", subject.places(spots), next=remedy)


def _beside(points: Floats, bed: Bed) -> Floats:
    """For (..., 2) points: how far outside the outline."""
    beyond = np.full(points.shape[:-1], -np.inf)
    for side in bed.sides:
        np.maximum(beyond, points @ side[:2] + side[2], out=beyond)
    return beyond


def _where_it_stands(subject: Subject, copy: Copy, points: Floats, bed: Bed) -> Floats | None:
    placed, plate = points[:, :2] + copy.origin[:2], subject.scene.parts[copy.parts[0]].plate
    if plate:
        pitch = _PLATE_PITCH * np.ptp(bed.outline, axis=0)
        placed -= np.rint((copy.origin[:2] - _middle(bed.outline)) / pitch) * pitch
    beside = _beside(placed, bed)
    return np.maximum(beside, points[:, 2] - bed.height) if plate or beside.min() < 0 else None


def _middle(points: Floats) -> Floats:
    return np.asarray((points.min(axis=-2, keepdims=True) + points.max(axis=-2, keepdims=True)) / 2)


def _when_turned(points: Floats, bed: Bed) -> Floats:
    """How far each point sticks out at the best turn. Sideways, that is what sticks out on both sides together."""

    def sideways(flat: Floats, turns: Floats) -> Floats:
        turned = flat @ turns
        return 2 * _beside(turned - _middle(turned) + _middle(bed.outline), bed)

    flat = points[:, :2]
    beside = sideways(flat, _TURNS[0])
    if beside.max() > HAIR:
        # Joggled, because the shadow of an upright sheet is a line.
        hull = flat[ConvexHull(flat, qhull_options="QJ").vertices] if len(flat) > 8 else flat
        beside = sideways(flat, _TURNS[sideways(hull, _TURNS).max(axis=1).round(6).argmin()])
    return np.maximum(beside, points[:, 2] - bed.height)


def _fitting_face(subject: Subject, piece: Piece, bed: Bed) -> Floats | None:
    for lie in [] if piece.miswound else other_lies(piece, subject.limits):
        points = Rotation.align_vectors([DOWN], [lie.down])[0].apply(piece.vertices[piece.used])
        if _when_turned(points - points.min(axis=0), bed).max() <= HAIR:
            return lie.down
    return None
