import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.anchors import place_of
from models3d.geometry.box_tree import Rows, norms
from models3d.geometry.checks.prn.pieces import Piece, solid_pieces
from models3d.geometry.checks.prn.reliefs import NARROWEST, in_relief
from models3d.geometry.checks.prn.sampling import Samples, samples_of
from models3d.geometry.checks.prn.soundings import FACING, PARALLEL, Soundings, narrowest, walls
from models3d.geometry.checks.subject import Spot, Subject
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.rays import thickness_at

# Facets make a round wall of exactly the limit this much thinner.
_FACETING = 0.99
_MOST_CONFIRMED = 40
_SLIMMEST_EDGE = np.cos(np.radians(4))
# The share of the way from where two faces would meet, at which a wedge must still be narrowing.
_NEAR_TIP = 0.1


@check("PRN-001", "Wall too thin", "Thicken the wall to the limit, or print it larger.", slow=True)
def thin_walls(subject: Subject) -> Finding:
    """Casts rays inwards from samples all over each part, on through bodies that touch or overlap. A wall is where the
    far face is within 10° of parallel, or where the material is a rod that is thin across too; so a chamfer is none.
    Nor is a wedge from 4° that runs from a sharp edge into material as thick as the limit. A thin patch counts from
    twice the limit squared in area. Embossed text and other ridges that stand no higher than twice the limit need only
    be a quarter of it wide. On CAD the true faces are measured."""
    limit, spots, thinnest, finest = subject.limits.wall, [], np.inf, np.inf
    for piece, samples in subject.shared(samples_of).items():
        found = walls(piece, samples, limit)
        thin = found.distances < _FACETING * limit
        thinnest = min(thinnest, found.distances[~thin & (found.squareness > PARALLEL)].min(initial=np.inf))
        rows = _walls_among(piece, samples, found, np.flatnonzero(thin & (found.squareness > FACING)), limit)
        wide = rows[found.distances[rows] >= _FACETING * NARROWEST * limit]
        raised = wide[in_relief(piece, samples, found, wide, limit)]
        rows, finest = np.setdiff1d(rows, raised), min(finest, found.distances[raised].min(initial=np.inf))
        for patch in samples.patches(piece, rows, min(2 * limit**2, 0.1 * piece.areas.sum())):
            row = narrowest(samples, found.distances, patch)
            thickness = float(found.distances[row])
            spots.append(piece.spot(int(samples.triangles[row]), samples.points[row], -thickness, thickness))
    spots.sort(key=lambda spot: -spot.weight)
    spots[:_MOST_CONFIRMED] = [_on_true_faces(subject, spot) for spot in spots[:_MOST_CONFIRMED]]
    spots = [spot for spot in spots if -spot.weight < _FACETING * limit]
    doubt = subject.shared(solid_pieces)[1]
    if not spots:
        message = "No thin wall." + (f" Low raised details are from {finest:.2g} mm wide." if finest < np.inf else "")
        return Finding(False, message, max(thinnest, limit) if thinnest < np.inf else None, limit, "mm", unjudged=doubt)
    thinnest = -max(spot.weight for spot in spots)
    return Finding(True, f"A wall is {thinnest:.3g} mm thick.", thinnest, limit, "mm", subject.places(spots, 3 * limit))


def _walls_among(piece: Piece, samples: Samples, found: Soundings, rows: Rows, limit: float) -> Rows:
    """Two faces that are not parallel are followed both ways along the line midway between them."""
    is_wall = found.squareness[rows] > _SLIMMEST_EDGE
    tapering = rows[~is_wall]
    widths, squareness = found.distances[tapering], found.squareness[tapering]
    middles = samples.points[tapering] - samples.normals[tapering] * widths[:, None] / 2
    widening = -(samples.normals[tapering] + piece.normals[found.faces[tapering]])
    slopes = norms(widening)
    widening /= slopes[:, None]
    to_body, to_edge = piece.cast(middles, widening)[0], piece.cast(middles, -widening)[0]
    is_blade = (slopes * to_edge > (1 - _NEAR_TIP) * widths) & (widths + slopes * to_body > limit)
    # Beside a hole, the wall narrows like a wedge and then widens again.
    tips = middles - widening * ((1 - _NEAR_TIP) * widths / slopes)[:, None]
    across = samples.normals[tapering]
    is_blade &= piece.cast(tips, across)[0] + piece.cast(tips, -across)[0] < 2 * _NEAR_TIP * widths
    # A rod with an odd number of sides has no parallel faces, but soon ends both ways.
    is_wall[~is_wall] = ((squareness > PARALLEL) & ~is_blade) | (to_body + to_edge < 1.5 * limit)
    return np.asarray(rows[is_wall], np.intp)


def _on_true_faces(subject: Subject, spot: Spot) -> Spot:
    if subject.mesh(spot.part).brep is None:
        return spot
    place = place_of(subject.scene, nearest_anchor(subject.scene, spot.point, spot.part)[0])
    exact = thickness_at(subject.scene, spot.part, place.point, place.normal)
    return Spot(spot.part, np.array(place.point), -exact, exact) if exact else spot
