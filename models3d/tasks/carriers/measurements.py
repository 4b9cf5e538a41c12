"""Following each end of a measurement, and measuring again."""

from dataclasses import replace
from typing import cast

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.feedback.anchors import MeasureAnchor, SurfaceAnchor, ThingAnchor
from meshcue.contract.feedback.readings import readings_of
from meshcue.contract.shapes.things import ElementKind
from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.box_tree import norms
from models3d.geometry.carrying.departures import noise_of
from models3d.geometry.carrying.edges import follow_edge
from models3d.geometry.carrying.fates import Fate, Lost, changed_size
from models3d.geometry.carrying.spots import follow_part
from models3d.geometry.edges import edge_at
from models3d.geometry.features.parts import feature_at
from models3d.geometry.fitting import distances, transformed
from models3d.geometry.matching.units import frame_of
from models3d.geometry.measuring.elements import primitive_of
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.primitives import Circle
from models3d.geometry.scene import Matrix
from models3d.geometry.scene_search import scene_search
from models3d.tasks import measure_marks, scenes
from models3d.tasks.carriers.places import Crossing, LostError, anchor_in, file_with, found
from models3d.tasks.measuring import Reference
from models3d.tasks.sides import SideFile
from models3d.tasks.views import Source, View

_ON_EDGES = ("edge", "chain", "vertex", "midpoint", "center")


def measured_again(
    crossing: Crossing, label: SurfaceAnchor, before: MeasureAnchor, by_hand: Fate | None = None
) -> tuple[Fate, SurfaceAnchor, MeasureAnchor]:
    """With the fate and the place of its label. `by_hand` is where a person has put its first end."""
    fates = [
        by_hand if by_hand and not index else _follow(crossing, thing) for index, thing in enumerate(before.things)
    ]
    places = [crossing.place(fate, thing.place) for fate, thing in zip(fates, before.things, strict=True)]
    old_files = {file_with(crossing.source, thing.place.part_id) for thing in before.things}
    if len({fate.pair.new.file for fate in fates}) > len(old_files) and any(fate.pair.moved for fate in fates):
        raise LostError(Lost("Its ends are now in separate files, each with its own frame."))
    view, framing = _view(crossing, fates), crossing.file_of(fates[0])
    measured_in = next((file for file in crossing.source if file.name == before.file), crossing.source[0])
    references = []
    for thing, fate, place in zip(before.things, fates, places, strict=True):
        entry = _between(measured_in, crossing.source[fate.pair.old.file])
        references.append(_reference(thing, fate, place, entry, _between(crossing.file_of(fate), framing)))
    picks = [_at("surface", place) for place in places]
    fields, _ = measure_marks.measure(view, references, picks)
    things = [_tied(*each) for each in zip(before.things, references, places, strict=True)]
    for name, thing in zip("ab", things, strict=False):
        fields[name]["sort"] = thing.sort
    after = MeasureAnchor.model_validate(fields | {"things": things})
    fate, place = fates[0], places[0]
    if label != before.things[0].place and not by_hand:
        own = crossing.follow(label)
        place = crossing.place(own, label) if isinstance(own, Fate) and own.pair is fate.pair else place
    # Without centres, its distance would be judged by another quantity than the one that was asked for.
    if (before.center_distance is None) != (after.center_distance is None):
        place = place.model_copy(update={"displaced": True})
    scale = fate.pair.unit_scale * float(_between(measured_in, crossing.source[fate.pair.old.file])[0, 0])
    changes = _changes(before, after, scale, sum(noise_of(one.pair) for one in fates))
    changes = changes or [change for one in fates for change in one.changes]
    telling = max(fates, key=lambda one: one.status != "unchanged")
    if changes:
        telling = replace(telling, shift=np.zeros(3))
    return replace(telling, changes=tuple(changes)), place, after


def _follow(crossing: Crossing, thing: ThingAnchor) -> Fate:
    file, anchor = anchor_in(crossing.source, thing.place)
    if thing.sort in ("part", "point"):
        return found(follow_part(crossing.matching, file, anchor))
    if thing.sort in _ON_EDGES:
        fate = found(follow_edge(crossing.matching, file, anchor, tangent=thing.sort == "chain"))
    else:
        fate = found(crossing.follow(thing.place))
    if fate.displaced and thing.sort != "feature":
        raise LostError(Lost(f"One of its ends is gone: {', '.join(fate.changes)}."))
    # A corner stays what it is when one of its edges grows, and so does a feature that has lost the marked spot.
    return replace(fate, changes=(), displaced=False) if fate.displaced or thing.sort == "vertex" else fate


def _between(start: SideFile, end: SideFile) -> Matrix:
    """From the frame of one file of a version to that of another."""
    is_known = start.millimetres and end.millimetres
    first, second = (frame_of((is_known and file.millimetres) or 1, file.up) for file in (start, end))
    return np.asarray(np.linalg.solve(second, first), np.float64)


def _view(crossing: Crossing, fates: list[Fate]) -> View:
    """In the frame of the file that the label is in, whose units a requirement is judged by."""
    indices, framing = [fate.pair.new.file for fate in fates], crossing.file_of(fates[0])
    files = crossing.target[min(indices) : max(indices) + 1]
    sources = [
        Source(file.artifact, tuple(_between(file, framing).T.ravel().tolist()), file.unnamed_part) for file in files
    ]
    corners = scene_search(scenes.warm(framing.artifact)).boxes.reshape(-1, 3)
    bounds = rounding.box([corners.min(axis=0), corners.max(axis=0)])
    return View(tuple(sources), files[0].first_part_id, bounds, "", framing.name if crossing.target[1:] else None, "")


def _at(kind: str, place: SurfaceAnchor) -> Reference:
    return Reference(kind, part_id=place.part_id, face=place.face, barycentric=place.barycentric)


def _reference(thing: ThingAnchor, fate: Fate, place: SurfaceAnchor, entry: Matrix, leaving: Matrix) -> Reference:
    """`entry` leads from the old measurement's frame to its place's file, and `leaving` from the new file onwards."""
    pair, numbers = fate.pair, np.array(thing.numbers or ())
    through = leaving @ pair.transform @ entry
    if thing.sort in ("vertex", "midpoint", "center"):
        return Reference("point", tuple(place_points(leaving, _landmark(thing, fate)).tolist()))
    if thing.sort == "point":
        return Reference("point", tuple(place_points(through, numbers).tolist()))
    if thing.sort != "element":
        return _at(thing.sort, place)
    kind = cast(ElementKind, thing.element)
    if pair.same_mesh:
        scale, last = float(norms(through[:3, 0])), 3 if kind == "sphere" else 6
        axis = through[:3, :3] @ numbers[3:6] / scale if last == 6 else []
        sizes = numbers[last:] * (1 if kind == "cone" else scale)
        return Reference(kind, tuple(np.concatenate([place_points(through, numbers[:3]), axis, sizes]).tolist()))
    # The numbers of a fit say nothing about a new surface, so only one that stood for a feature goes on, as that.
    old = pair.old.closest(np.array(thing.place.point)).anchor(0)
    element, feature = (
        transformed(primitive_of(kind, thing.numbers or ()), entry),
        feature_at(pair.old.scene, old.part, old.face),
    )
    corners = pair.old.corners(np.array([feature.triangle]))[0]
    slack = 4 * (feature.residual or 0) + 1e-3 * feature.part_size
    if element and type(element) is type(feature.surface) and np.abs(distances(element, corners)).max() <= slack:
        return _at("feature", place)
    raise LostError(Lost(f"One of its ends is a {kind} that was fitted to the old surface: fit it again."))


def _landmark(thing: ThingAnchor, fate: Fate) -> Floats:
    pair = fate.pair
    edge = edge_at(pair.new.scene, pair.new.part, place_of(pair.new.scene, fate.anchor).point)
    if thing.sort == "center" and isinstance(edge.curve, Circle):
        return edge.curve.center
    if thing.sort == "midpoint" and edge.curve:
        return edge.midpoint
    if thing.sort == "vertex" and not edge.closed:
        old_anchor = Anchor(pair.old.part, thing.place.face, thing.place.barycentric)
        old = edge_at(pair.old.scene, pair.old.part, place_of(pair.old.scene, old_anchor).point)
        near, far = sorted(old.points[[0, -1]], key=lambda end: float(norms(end - thing.place.point)))
        way = pair.transform[:3, :3] @ (near - far)
        return np.asarray(max(edge.points[[0, -1]], key=lambda end: float(end @ way)))
    raise LostError(Lost(f"The edge at one of its ends no longer has a {thing.sort}."))


def _tied(thing: ThingAnchor, reference: Reference, place: SurfaceAnchor) -> ThingAnchor:
    if thing.sort == "element" and reference.kind == "feature":
        return ThingAnchor(sort="feature", place=place)
    return thing.model_copy(update={"place": place, "numbers": reference.numbers if thing.numbers else None})


def _changes(before: MeasureAnchor, after: MeasureAnchor, scale: float, noise: float) -> list[str]:
    old, new = (readings_of([one.things[0].place.wire(), one.wire()]) for one in (before, after))
    # A flat face is measured for its thickness. Behind a hole, that is only the way to the part's next side.
    feature = before.things[0].place.feature
    is_flat = feature is not None and feature.kind == "plane"
    words: dict[tuple[float, float], str] = {}
    for name in old:
        factor = 1 if name == "angle" else scale
        if name not in new or (name == "thickness" and not is_flat) or (name == "radius" and "diameter" in old):
            continue
        values = old[name].value * factor, new[name].value
        slack = old[name].uncertainty * factor + new[name].uncertainty + (0.01 if name == "angle" else noise)
        if abs(values[1] - values[0]) > slack:
            words.setdefault(values, changed_size(name, *values))
    return list(words.values())
