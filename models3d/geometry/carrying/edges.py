"""Following an edge: it is where its two faces meet, wherever those went."""

from dataclasses import replace

import numpy as np

from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.box_tree import dots, norms
from models3d.geometry.carrying.departures import noise_of, normals_of
from models3d.geometry.carrying.fates import Fate, Lost, Offer, changed_size
from models3d.geometry.carrying.spots import follow
from models3d.geometry.carrying.walls import nearest_among
from models3d.geometry.connectivity import NO_NEIGHBOUR, connectivity
from models3d.geometry.edges import Edge, edge_at
from models3d.geometry.features.parts import feature_at
from models3d.geometry.features.wording import text_of
from models3d.geometry.matching import Body, Matching
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.pointing.snapping import edge_if_any, nearest_on
from models3d.geometry.primitives import Circle
from models3d.geometry.triangle_search import nearest_weights

_ALIGNED = np.cos(np.radians(35))
# Relative: what a fitted circle, and the chords of any other curve, may be off by.
_FITTED = 5e-4
_CHORDS = 0.015


def follow_edge(matching: Matching, file: int, anchor: Anchor, *, tangent: bool) -> Fate | Lost:
    """The fate's anchor lies on a face beside the new edge, and nearer to it than to any other."""
    fate = follow(matching, file, anchor)
    pairs = matching.pairs_at(file, anchor.part, anchor.face)
    if not pairs or pairs[0].rivals or (isinstance(fate, Fate) and fate.pair.same_mesh and fate.pair.growth == 1):
        return fate
    pair = fate.pair if isinstance(fate, Fate) else pairs[0]
    place = np.array(place_of(pair.old.scene, anchor).point)
    edge = edge_at(pair.old.scene, anchor.part, place, tangent=tangent)
    origin = nearest_on(edge, place.tolist())
    # At a corner, rounding decides which edge is the nearest, so the place has to move off it.
    is_at_corner = not edge.closed and norms(edge.points[[0, -1]] - origin).min() < 1e-3 * edge.length
    if isinstance(fate, Fate) and not fate.displaced and not is_at_corner:
        kept = compared(Fate(pair, origin, fate.anchor), edge, tangent=tangent)
        if kept and not kept.changes and not kept.shift.any():
            return kept
    point = place_points(pair.transform, origin)
    sides = _sides(pair.old, edge, origin, anchor)
    fates = [follow(matching, file, side) for side in sides]
    found = [one for one in fates if isinstance(one, Fate) and one.pair is pair]
    lost = Lost("The edge is gone.", [Offer(pair.new, pair.new.closest(point).points[0], "the nearest surface")])
    if len(found) < len(fates):
        return next((one for one in fates if isinstance(one, Lost)), lost)
    meeting = _meeting(pair.new, [one.anchor for one in found], point + max((one.shift for one in found), key=norms))
    if meeting:
        return compared(Fate(pair, origin, meeting), edge, tangent=tangent) or lost
    nearest = pair.new.closest(point).anchor(0)
    blend = feature_at(pair.new.scene, nearest.part, nearest.face)
    if blend.kind not in ("fillet", "chamfer"):
        return lost
    return Fate(pair, origin, nearest, (f"edge → {text_of(blend)}",), displaced=True)


def compared(fate: Fate, before: Edge, *, tangent: bool) -> Fate | None:
    """With how the edge at the fate's anchor differs from `before`. None where the part has no edge."""
    pair = fate.pair
    after = edge_if_any(pair.new.scene, pair.new.part, place_of(pair.new.scene, fate.anchor).point, tangent=tangent)
    if after is None:
        return None
    noise, is_exact = noise_of(pair), before.exact and after.exact
    share = 0 if is_exact else _FITTED if before.curve and after.curve else _CHORDS
    name, sizes = "length", (before.length * pair.unit_scale, after.length)
    if isinstance(before.curve, Circle) and isinstance(after.curve, Circle):
        radii = before.curve.radius * pair.unit_scale, after.curve.radius
        if abs(radii[1] - radii[0]) > noise + share * radii[0]:
            name, sizes = ("diameter", (2 * radii[0], 2 * radii[1])) if before.closed else ("radius", radii)
        # CAD programs split a circle in two, and a mesh keeps it whole.
        elif before.closed != after.closed and before.exact != after.exact:
            sizes = radii
    changes = (changed_size(name, *sizes),) if abs(sizes[1] - sizes[0]) > 2 * noise + share * sizes[0] else ()
    shift = _middle(after) - place_points(pair.transform, _middle(before))
    is_still = norms(shift) <= noise + share * after.length / 4 or (changes and name == "length")
    return replace(fate, changes=changes, shift=np.zeros(3) if is_still else shift)


def _middle(edge: Edge) -> Floats:
    if isinstance(edge.curve, Circle):
        return edge.curve.center
    weights = norms(np.diff(edge.points, axis=0)) + 1e-300
    return np.asarray(np.average((edge.points[1:] + edge.points[:-1]) / 2, axis=0, weights=weights))


def _sides(body: Body, edge: Edge, point: Floats, anchor: Anchor) -> list[Anchor]:
    """A spot just beside the edge on each of its faces, the marked face first. An open border has one."""
    surface = connectivity(body.scene.meshes[body.scene.parts[body.part].mesh])
    own = feature_at(body.scene, anchor.part, anchor.face).triangles
    # A little way along it, since more than two faces meet at its ends.
    point = nearest_on(edge, (0.98 * point + 0.02 * edge.midpoint).tolist())
    beside, gap = nearest_among(body, own, point)
    nearest = body.closest(point)
    # At a corner, one of the edges does not touch the marked face.
    if gap > nearest.distances[0] + 1e-4 * edge.length:
        beside = nearest.anchor(0)
        own = feature_at(body.scene, beside.part, beside.face).triangles
    rows, sides = _borders(body, own, None)
    if not len(rows):
        return [beside]
    row = _nearest_side(body, rows, sides, point)
    triangles = [rows[row], surface.neighbours[rows[row], sides[row]]]
    return [nearest_among(body, np.array([one]), point)[0] for one in triangles if one != NO_NEIGHBOUR]


def _borders(body: Body, own: np.ndarray, others: np.ndarray | None) -> tuple[np.ndarray, np.ndarray]:
    """Triangles of `own`, and their sides, where it creases or ends; with `others`, only where it meets those."""
    surface = connectivity(body.scene.meshes[body.scene.parts[body.part].mesh])
    across = surface.neighbours[own]
    is_crease = np.einsum("ij,ikj->ik", surface.normals[own], surface.normals[across]) < _ALIGNED
    is_border = is_crease | ~np.isin(across, own)
    rows, sides = np.nonzero(is_border if others is None else is_border & np.isin(across, others))
    return own[rows], sides


def _nearest_side(body: Body, triangles: np.ndarray, sides: np.ndarray, point: Floats) -> int:
    return int(norms(_on_sides(body, triangles, sides, point) - point).argmin())


def _on_sides(body: Body, triangles: np.ndarray, sides: np.ndarray, point: Floats) -> Floats:
    ends = np.take_along_axis(body.corners(triangles), ((sides[:, None] + [0, 1, 1]) % 3)[:, :, None], axis=1)
    weights = nearest_weights(ends, np.broadcast_to(point, (len(ends), 3)))[0]
    # Kept off the ends, where other edges are as near.
    share = np.clip(weights[:, :1], 0.02, 0.98)
    return np.asarray(share * ends[:, 0] + (1 - share) * ends[:, 1])


def _meeting(body: Body, anchors: list[Anchor], point: Floats) -> Anchor | None:
    """Where the features of the anchors meet nearest to `point`, by choice with the walls that they are on."""
    surface = connectivity(body.scene.meshes[body.scene.parts[body.part].mesh])
    own, *other = (feature_at(body.scene, anchor.part, anchor.face).triangles for anchor in anchors)
    triangles, sides = _borders(body, own, other[0] if other else np.array([NO_NEIGHBOUR]))
    if not len(triangles):
        return None
    facing = normals_of(body, np.array([anchor.face for anchor in anchors]))
    aligned = normals_of(body, triangles) @ facing[0] > _ALIGNED
    if other:
        aligned &= (
            dots(normals_of(body, surface.neighbours[triangles, sides]), facing[1:].repeat(len(sides), 0)) > _ALIGNED
        )
    if aligned.any():
        triangles, sides = triangles[aligned], sides[aligned]
    row = _nearest_side(body, triangles, sides, point)
    return nearest_among(body, triangles[row, None], _on_sides(body, triangles, sides, point)[row])[0]
