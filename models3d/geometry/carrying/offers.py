"""Places that a lost mark may belong on."""

import numpy as np

from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.box_tree import norms
from models3d.geometry.carrying.fates import Offer
from models3d.geometry.carrying.walls import nearest_among
from models3d.geometry.features.wording import text_of
from models3d.geometry.matching import Matching, Pair, match_features
from models3d.geometry.matching.outlines import Outline
from models3d.geometry.placements import Floats, place_points

_MOST = 4


def part_offers(matching: Matching, file: int, anchor: Anchor) -> list[Offer]:
    """The like spot on each equal part, or else on the new parts that are most alike."""
    pairs = matching.pairs_at(file, anchor.part, anchor.face)
    old = matching.old_body(file, anchor.part, anchor.face)
    bodies = list(pairs[0].rivals or [pairs[0].new]) if pairs else matching.added
    offset = place_points(old.frame, np.array(place_of(old.scene, anchor).point)) - old.moments.centre
    offset = pairs[0].motion[:3, :3] @ offset if pairs else offset
    ranks = [
        (round(float(np.abs(body.shape - old.shape).max()), 1), norms(body.moments.centre - old.moments.centre), index)
        for index, body in enumerate(bodies)
    ]
    offers = []
    for *_, index in sorted(ranks)[:_MOST]:
        body = bodies[index]
        point = place_points(np.linalg.inv(body.frame).astype(np.float64), body.moments.centre + offset)
        offers.append(Offer(body, body.closest(point).points[0], body.name))
    return offers


def feature_offers(pair: Pair, gone: Outline, point: Floats) -> list[Offer]:
    """Features of its kind, those that are new or have moved first; and the surface that is nearest."""
    ranked = []
    for found in match_features(pair):
        is_settled = found.old is not None and not found.shift.any()
        if (new := found.new) and new.kind == gone.feature.kind and not (is_settled and gone.is_flat):
            target = point if new.center is None else point + new.center - gone.centre
            ranked.append((is_settled, float(norms(target - point)), new, target))
    offers = [
        Offer(
            pair.new,
            np.array(place_of(pair.new.scene, nearest_among(pair.new, new.triangles, target)[0]).point),
            text_of(new),
        )
        for _, _, new, target in sorted(ranked, key=lambda entry: entry[:2])[: _MOST - 1]
    ]
    return [*offers, Offer(pair.new, pair.new.closest(point).points[0], "the nearest surface")]
