import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.prn.pieces import solid_pieces
from models3d.geometry.checks.prn.sampling import samples_of
from models3d.geometry.checks.prn.soundings import FACING, clearings_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.features.parts import feature_at

_MOST_LOOKED_AT = 30


@check("PRN-007", "Holes too small", "Widen the hole to the limit, or drill it after printing.", slow=True)
def small_holes(subject: Subject) -> Finding:
    """Casts rays outwards to find narrow places whose wall goes all the way round, and recognises the feature at the
    30 narrowest. A hole counts by its diameter."""
    limit, narrow = subject.limits.hole, []
    for piece, found in subject.shared(clearings_of).items():
        samples = subject.shared(samples_of)[piece]
        rows = np.flatnonzero((found.distances < limit) & (found.squareness > FACING))
        for patch in samples.patches(piece, rows, 0):
            if np.linalg.norm(np.average(samples.normals[patch], 0, samples.areas[patch])) < 0.5:
                row = samples.middle(patch)
                narrow.append((found.distances[row], piece, int(samples.triangles[row]), samples.points[row]))
    spots = []
    for _, piece, triangle, point in sorted(narrow, key=lambda entry: entry[0])[:_MOST_LOOKED_AT]:
        feature = feature_at(subject.scene, *piece.part_of(triangle))
        if feature.kind == "hole" and (diameter := feature.dimensions["diameter"]) < 0.99 * limit:
            spots.append(piece.spot(triangle, point, -diameter, diameter))
    if not spots:
        return Finding(False, "No hole is too small.", None, limit, "mm", unjudged=subject.shared(solid_pieces)[1])
    smallest = -max(spot.weight for spot in spots)
    return Finding(True, f"A hole is Ø{smallest:.3g} mm.", smallest, limit, "mm", subject.places(spots, limit))
