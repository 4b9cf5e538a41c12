"""Following one spot: by its part, then by its feature, then by the surface."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.box_tree import norms
from models3d.geometry.carrying.departures import departure, noise_of, probes_on
from models3d.geometry.carrying.fates import Fate, Lost, Offer, changed_sizes, number
from models3d.geometry.carrying.offers import feature_offers, part_offers
from models3d.geometry.carrying.walls import spot_on
from models3d.geometry.faceting import error_at, facet_errors
from models3d.geometry.features.feature import PlacedFeature
from models3d.geometry.features.parts import feature_at
from models3d.geometry.features.wording import text_of
from models3d.geometry.fitting import distances
from models3d.geometry.matching import FeaturePair, Matching, Pair, match_features
from models3d.geometry.matching.features import feature_pair
from models3d.geometry.matching.outlines import Outline, outline_of
from models3d.geometry.nearest import true_nearest
from models3d.geometry.placements import Floats, place_points

_ALIGNED = np.cos(np.radians(40))
_PARALLEL = 0.9999
# In sizes of the part: the farthest that a spot follows a surface which has no feature to go by, or slides on a face.
_REACH = 0.1
# Of its diameter: how far a twelve-sided cylinder lies from the true one.
_FACET = 0.02
# Below this, a motion was fitted to too little for anything to rest on it.
_LEAST_AGREEMENT = 0.3


@dataclass(frozen=True, eq=False)
class _Spot:
    """An old spot under a pair's transform, and what is there now."""

    pair: Pair
    anchor: Anchor
    origin: Floats
    point: Floats
    normal: Floats
    is_freeform: bool

    @cached_property
    def feature(self) -> PlacedFeature:
        return feature_at(self.pair.old.scene, self.anchor.part, self.anchor.face)

    @cached_property
    def outline(self) -> Outline:
        return outline_of(self.feature, self.pair.old, self.pair.transform, self.pair.error)

    @cached_property
    def nearest(self) -> Anchor:
        # From just outside, so that a spot on an edge keeps to its own face.
        return self.pair.new.closest(self.point + noise_of(self.pair) * self.normal).anchor(0)

    @cached_property
    def there(self) -> Outline:
        new = self.pair.new
        return outline_of(feature_at(new.scene, new.part, self.nearest.face), new, np.eye(4), self.pair.error)

    @cached_property
    def landing(self) -> tuple[Floats, float]:
        """The way to the nearest surface, and the cosine between its normal and the spot's."""
        point, normal = true_nearest(self.pair.new.scene, self.nearest, self.point)
        return point - self.point, float(normal @ self.normal)

    @cached_property
    def is_on_surface(self) -> bool:
        pair, gap = self.pair, float(norms(self.landing[0]))
        if abs(self.landing[1]) < _ALIGNED or gap <= noise_of(pair):
            return bool(abs(self.landing[1]) >= _ALIGNED)
        may_be_flat = not self.is_freeform
        before = error_at(pair.old.scene, pair.old.part, self.anchor.face, may_be_flat=may_be_flat)[0]
        after = error_at(pair.new.scene, pair.new.part, self.nearest.face, may_be_flat=may_be_flat)[0]
        return gap <= noise_of(pair) + before * pair.unit_scale + after

    @property
    def reach(self) -> float:
        return _REACH * self.pair.new.size / float(self.pair.new.frame[0, 0])

    def stayed(self, *changes: str) -> Fate:
        return Fate(self.pair, self.origin, self.nearest, changes)


def follow(matching: Matching, file: int, anchor: Anchor, *, is_freeform: bool = False) -> Fate | Lost:
    """`is_freeform` says that the spot is known to be on no feature, which saves looking for one."""
    pairs = matching.pairs_at(file, anchor.part, anchor.face)
    if not pairs:
        return Lost("Its part is gone.", part_offers(matching, file, anchor))
    spots = [_spot(pair, anchor, is_freeform) for pair in pairs]
    spot = spots[0] if len(spots) == 1 else min(spots, key=lambda one: float(norms(one.landing[0])))
    pair = spot.pair
    if pair.rivals or (pair.moved and pair.agreement < _LEAST_AGREEMENT):
        cause = "Its part is one of several equal ones." if pair.rivals else "Its part has changed too much."
        return Lost(cause, part_offers(matching, file, anchor))
    if pair.growth != 1 and not is_freeform:
        # Scaling leaves the faces through its centre where they were.
        still = _spot(replace(pair, motion=pair.rest, same_mesh=False), anchor, is_freeform)
        if still.feature.kind == "plane" and not still.feature.dimensions and still.is_on_surface:
            return still.stayed()
    elif pair.same_mesh:
        return Fate(pair, spot.origin, replace(anchor, part=pair.new.part, face=_same_triangle(pair, anchor.face)))
    if is_freeform or spot.feature.kind == "freeform":
        return _by_surface(spot) or Lost("The surface there is gone.", [_nearest_offer(spot)])
    return _in_place(spot) or _by_feature(spot)


def follow_part(matching: Matching, file: int, anchor: Anchor) -> Fate | Lost:
    """For what is about a whole part: any spot of it will do where its own is gone."""
    fate, pairs = follow(matching, file, anchor), matching.pairs_at(file, anchor.part, anchor.face)
    if isinstance(fate, Fate):
        return Fate(fate.pair, fate.origin, fate.anchor)
    if not pairs or pairs[0].rivals:
        return fate
    spot = _spot(pairs[0], anchor, is_freeform=False)
    return spot.stayed()


def _same_triangle(pair: Pair, triangle: int) -> int:
    """For a pair of the same mesh, either of which may be a shell of a larger one."""
    own = triangle if pair.old.triangles is None else int(np.searchsorted(pair.old.triangles, triangle))
    return own if pair.new.triangles is None else int(pair.new.triangles[own])


def _spot(pair: Pair, anchor: Anchor, is_freeform: bool) -> _Spot:
    place = place_of(pair.old.scene, anchor)
    origin, normal = np.array(place.point), pair.transform[:3, :3] @ place.normal
    return _Spot(pair, anchor, origin, place_points(pair.transform, origin), normal / norms(normal), is_freeform)


def _in_place(spot: _Spot) -> Fate | Lost | None:
    """Settles most spots without recognising the rest of the part."""
    before, after = spot.outline, spot.there
    if before.family != after.family or abs(spot.landing[1]) < _ALIGNED or not before.shares_place(after):
        return None
    if before.axis.any() and after.axis.any() and abs(before.axis @ after.axis) < _PARALLEL:
        return None
    found = feature_pair(before, after, spot.pair.growth)
    if found.shift.any() or (not spot.is_on_surface and (before.is_flat or before.overlap(after) < 0.9)):
        return None
    return _on_feature(spot, found)


def _by_feature(spot: _Spot) -> Fate | Lost:
    pairs = match_features(spot.pair)
    added = [found.new for found in pairs if found.new and not found.old]
    for found in pairs:
        if found.old and found.new and spot.anchor.face in found.old.triangles:
            fate = _on_feature(spot, found)
            if isinstance(fate, Fate) and not fate.displaced:
                return fate
            # A face that was cut in two has one partner, and the spot may be on the other piece.
            return (spot.outline.is_flat and _without_partner(spot, added)) or fate
    lost = Lost(f"The {text_of(spot.feature)} is gone.", feature_offers(spot.pair, spot.outline, spot.point))
    return _without_partner(spot, added) or _on_piece(spot, added) or lost


def _on_piece(spot: _Spot, added: list[PlacedFeature]) -> Fate | None:
    """A flat face that moved and was also cut in two."""
    before, pair, fates = spot.outline, spot.pair, []
    for new in added if before.is_flat else ():
        if new.kind == spot.feature.kind and new.axis is not None and new.axis @ before.axis > _PARALLEL:
            after = outline_of(new, pair.new, np.eye(4), pair.error)
            if before.overlap(after) > 0.15 and norms(offset := before.offset_to(after)) < 2 * spot.reach:
                fates.append(_on_feature(spot, FeaturePair(spot.feature, new, {}, offset)))
    over = [fate for fate in fates if isinstance(fate, Fate) and not fate.displaced]
    return over[0] if len(over) == 1 else None


def _on_feature(spot: _Spot, found: FeaturePair) -> Fate | Lost:
    assert found.new
    before, shift, new = spot.outline, found.shift, found.new
    changes = changed_sizes(found.changes)
    if (new.kind, new.through) != (spot.feature.kind, spot.feature.through):
        changes = [f"{text_of(spot.feature)} → {text_of(new)}"]
    measured = any(None not in sizes for sizes in found.changes.values())
    if changes and not measured and _is_same_surface(spot, new):
        changes = []
    anchor, gap = spot_on(spot.pair.new, new, spot.feature, spot.origin, spot.point + shift, spot.normal)
    along = float(shift @ before.axis)
    if before.is_flat and not before.sizes and norms(shift - along * before.axis) <= before.noise:
        changes += [f"face moved {number(abs(along))} {'outward' if along > 0 else 'inward'}"] * bool(along)
        shift = np.zeros(3)
    elif changes and spot.feature.kind in ("fillet", "chamfer", "plane"):
        shift = np.zeros(3)
    if before.axis.any() and new.axis is not None and (cosine := abs(float(before.axis @ new.axis))) < 0.99999:
        changes += [f"tilted {number(float(np.degrees(np.arccos(cosine))), 3)}°"] * (not _is_same_surface(spot, new))
    if not changes and (drift := _drift(spot, new, shift)):
        changes.append(f"surface moved {number(drift, 3)}")
    # A mesh cuts the corners of a curved wall, and of a flat face's curved border.
    slack = 0.01 * spot.reach + (0 if before.is_flat else _sags(spot, anchor))
    if gap <= slack or (changes and not before.is_flat) or (changes and before.sizes):
        return Fate(spot.pair, spot.origin, anchor, tuple(changes), shift)
    # Two meshes of one smooth surface may be divided into features at different places.
    if not changes and not shift.any() and spot.is_on_surface:
        return spot.stayed()
    if gap > spot.reach:
        point = np.array(place_of(spot.pair.new.scene, anchor).point)
        return Lost("The surface there is gone.", [Offer(spot.pair.new, point, text_of(new))])
    changes.append(f"the spot is gone, and its face now ends {number(gap, 3)} from it")
    return Fate(spot.pair, spot.origin, anchor, tuple(changes), shift, displaced=True)


def _drift(spot: _Spot, new: PlacedFeature, shift: Floats) -> float:
    """A blend keeps its radius when the boss that it runs around grows, and only its fitted surface shows that."""
    old, pair = spot.feature, spot.pair
    if old.kind not in ("fillet", "chamfer") or not old.surface or not new.surface:
        return 0
    if type(old.surface) is not type(new.surface):
        return 0
    corners = pair.old.corners(np.array([spot.anchor.face]))[0]
    before = np.abs(distances(old.surface, corners)) * spot.outline.scale
    drift = float((np.abs(distances(new.surface, place_points(pair.transform, corners) + shift)) - before).max())
    return drift if drift > 2 * spot.outline.noise + 3 * (new.residual or 0) + 0.002 * spot.outline.girth else 0


def _sags(spot: _Spot, anchor: Anchor) -> float:
    before, after = (
        float(facet_errors(body.scene, body.part, np.array([at.face]))[0][0])
        for body, at in ((spot.pair.old, spot.anchor), (spot.pair.new, anchor))
    )
    return max(before * spot.pair.unit_scale + after, _FACET * spot.outline.girth)


def _is_same_surface(spot: _Spot, new: PlacedFeature) -> bool:
    """One shape is not always recognised alike from a B-rep and from a coarse mesh."""
    pair, old = spot.pair, spot.feature.triangles
    return not departure(pair, probes_on(pair.old.corners(old), old)) and not departure(
        pair, probes_on(pair.new.corners(new.triangles), new.triangles), backwards=True
    )


def _without_partner(spot: _Spot, added: list[PlacedFeature]) -> Fate | None:
    before, after = spot.outline, spot.there
    if spot.is_on_surface and not (before.is_flat and after.is_flat and not before.shares_place(after)):
        if (before.is_flat and after.is_flat) or _is_same_surface(spot, after.feature):
            return spot.stayed()
        if after.feature.kind == "freeform" or not before.is_flat:
            is_new = before.family != after.family and after.feature.kind != "freeform"
            found = changed_sizes(feature_pair(before, after, spot.pair.growth).changes)
            return spot.stayed(*([f"{text_of(spot.feature)} → {text_of(after.feature)}"] if is_new else found))
    old = spot.feature.triangles
    if not before.is_flat and not departure(spot.pair, probes_on(spot.pair.old.corners(old), old)):
        return spot.stayed()
    if after.feature.kind == "freeform":
        return _by_surface(spot)
    if not any(feature.triangle == after.feature.triangle for feature in added):
        return None
    way, cosine = spot.landing
    if {spot.feature.kind, after.feature.kind} == {"hole", "slot"} and norms(way) < before.girth and cosine > 0:
        return spot.stayed(f"{text_of(spot.feature)} → {text_of(after.feature)}")
    return None


def _by_surface(spot: _Spot) -> Fate | None:
    if spot.is_on_surface:
        return spot.stayed()
    (way, cosine), pair = spot.landing, spot.pair
    gap, along = float(norms(way)), float(way @ spot.normal)
    if cosine < _ALIGNED or gap > spot.reach or abs(along) < _ALIGNED * gap:
        return None
    # What was under a bump that is gone was surface all along, or is nearer to some other old spot.
    back = pair.old.closest(place_points(np.linalg.inv(pair.transform).astype(np.float64), spot.point + way))
    if norms(place_points(pair.transform, back.points[0]) - spot.point) > 0.75 * gap:
        return None
    return spot.stayed(f"surface moved {number(gap, 3)} {'outward' if along > 0 else 'inward'}")


def _nearest_offer(spot: _Spot) -> Offer:
    return Offer(spot.pair.new, spot.point + spot.landing[0], "the nearest surface")
