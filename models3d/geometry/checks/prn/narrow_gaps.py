import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.prn.pieces import solid_pieces
from models3d.geometry.checks.prn.sampling import samples_of
from models3d.geometry.checks.prn.soundings import PARALLEL, clearings_of, narrowest
from models3d.geometry.checks.subject import Subject

_LEAST_AREA = 2


@check("PRN-008", "Gaps too small", "Widen the gap to the limit, or close it: its sides would fuse.", slow=True)
def narrow_gaps(subject: Subject) -> Finding:
    """Casts rays outwards, and finds patches from 2 mm² that face another of the same part, within 10° of parallel and
    nearer than the limit. Faces under 0.02 mm apart touch, and a V-groove is no gap."""
    limit, spots = subject.limits.gap, []
    for piece, found in subject.shared(clearings_of).items():
        samples = subject.shared(samples_of)[piece]
        rows = np.flatnonzero((found.distances < 0.99 * limit) & (found.squareness > PARALLEL))
        for patch in samples.patches(piece, rows, _LEAST_AREA):
            row = narrowest(samples, found.distances, patch)
            width = float(found.distances[row])
            spots.append(piece.spot(int(samples.triangles[row]), samples.points[row], -width, width))
    if not spots:
        return Finding(False, "No gap is too small.", None, limit, "mm", unjudged=subject.shared(solid_pieces)[1])
    width = -max(spot.weight for spot in spots)
    return Finding(True, f"A gap is {width:.3g} mm wide.", width, limit, "mm", subject.places(spots, 2))
