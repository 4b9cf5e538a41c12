"""Which features changed, by the regions that lie on them. A feature that is only fitted otherwise has none."""

from dataclasses import replace

import numpy as np

from models3d.geometry.box_tree import Rows, groups, norms
from models3d.geometry.carrying.fates import changed_sizes, number
from models3d.geometry.comparing.edits import Edit, FeatureEdit, edit_of
from models3d.geometry.comparing.faceting import is_drawn
from models3d.geometry.comparing.gauging import Gauge
from models3d.geometry.comparing.parting import parted
from models3d.geometry.comparing.regions import Points, Regions
from models3d.geometry.comparing.study import Link
from models3d.geometry.features.wording import text_of
from models3d.geometry.matching import Body, FeaturePair, Pair, match_features
from models3d.geometry.topology import connected_labels


def with_features(link: Link, gauge: Gauge, regions: Regions) -> list[Edit]:
    """Regions on one feature become one edit, such as the place that a hole has left and the place where it is."""
    if not regions.found:
        return []
    changed = _feature_edits(link)
    count, ties = len(regions.found), [np.empty((0, 2), np.int32)]
    features_of: dict[bool, Rows] = {}
    for is_new, skin in ((True, gauge.source), (False, gauge.target)):
        feature_of = features_of[is_new] = np.full(len(skin.areas), -1, np.intp)
        for index, edit in enumerate(changed):
            body, feature = (edit.pair.new, edit.features.new) if is_new else (edit.pair.old, edit.features.old)
            if feature:
                own = feature.triangles if body.triangles is None else np.intersect1d(feature.triangles, body.triangles)
                feature_of[skin.rows_of(skin.bodies.index(body), own)] = index
        for index, region in enumerate(regions.found):
            touched = np.setdiff1d(feature_of[region.on(new=is_new)], [-1])
            ties.append(np.column_stack([np.full(len(touched), index), count + touched]))
    first, second = np.vstack(ties).astype(np.int32).T
    labels = connected_labels(count + len(changed), first, second)
    found = []
    for members in groups(labels):
        if own_regions := [regions.found[member] for member in members[members < count]]:
            features = {int(index): changed[index] for index in members[members >= count] - count}
            for points, keys in parted(Points.joined(own_regions), features, features_of, regions.spacing):
                on_features = np.isin(features_of[True][points.under(new=True)], keys)
                found.append(edit_of(gauge, points, regions.spacing, [changed[key] for key in keys], on_features))
    return found


def _feature_edits(link: Link) -> list[FeatureEdit]:
    """A body that parts were fused into is in a pair with each, and what one of them brought is not new to the rest."""
    every = [
        FeatureEdit(pair, features)
        for pair in link.pairs
        if is_drawn(pair.old) and is_drawn(pair.new)
        for features in match_features(pair)
    ]
    paired = {side for edit in every if len(sides := _sides(edit)) == 2 for side in sides}
    return [
        edit
        for edit in every
        if (len(sides := _sides(edit)) == 2 or sides[0] not in paired) and _tells(edit.pair, edit.features)
    ]


def _sides(edit: FeatureEdit) -> list[tuple[Body, int]]:
    both = (edit.pair.old, edit.features.old), (edit.pair.new, edit.features.new)
    return [(body, feature.triangle) for body, feature in both if feature]


def words_of(pair: Pair, features: FeaturePair) -> tuple[str, str]:
    """Its status, and what happened to it in the new file's units."""
    old, new = features.old, features.new
    if old is None:
        assert new
        return "added", f"{text_of(new)} added"
    sizes = {name: size * (1 if name.endswith("angle") else pair.unit_scale) for name, size in old.dimensions.items()}
    before = text_of(replace(old, dimensions=sizes))
    if new is None:
        return "removed", f"{before} removed"
    # A through hole is as deep as its wall is thick, and it is the wall that has changed.
    changes = {
        name: sizes for name, sizes in features.changes.items() if not (name == "depth" and old.through and new.through)
    }
    is_alike = (old.kind, old.through) == (new.kind, new.through)
    words = changed_sizes(changes) if is_alike else [f"{before} → {text_of(new)}"]
    moved = [f"moved {number(float(norms(features.shift)))}"] * bool(features.shift.any())
    if words:
        return "changed", ", ".join(words + moved)
    return "moved", " ".join(["flat face" if new.kind == "plane" else text_of(new), *moved])


def _tells(pair: Pair, features: FeaturePair) -> bool:
    """Flat and freeform faces come and go with any edit."""
    old, new = features.old, features.new
    if any(feature and feature.kind == "freeform" for feature in (old, new)):
        return False
    if old is None or new is None:
        return not any(feature and feature.kind == "plane" for feature in (old, new))
    if new.kind == "plane" and not features.changes:
        return new.axis is not None and bool(abs(features.shift @ new.axis) > 0.9 * norms(features.shift) > 0)
    return bool(features.shift.any()) or words_of(pair, features)[0] == "changed"
