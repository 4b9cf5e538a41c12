"""Two versions and their matching, in terms of stored places."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.feedback.anchors import SurfaceAnchor
from meshcue.contract.feedback.threads import Candidate
from meshcue.contract.shapes.features import Feature
from models3d.geometry.anchors import Anchor
from models3d.geometry.box_tree import norms
from models3d.geometry.carrying.departures import noise_of
from models3d.geometry.carrying.fates import Fate, Lost, changed_size
from models3d.geometry.carrying.spots import follow
from models3d.geometry.carrying.walls import breadth_at, has_far_side
from models3d.geometry.matching import Matching, Pair
from models3d.geometry.matching.overlay import motion_of
from models3d.geometry.matching.units import rests
from models3d.geometry.placements import place_points
from models3d.geometry.segmentation.neighbourhood import SMALL
from models3d.tasks import locating
from models3d.tasks.sides import Carried, Side, SideFile

# Material is a wall where it is thinner than this share of its face's breadth. The length of a bar is none.
_WALL = 0.5


class LostError(Exception):
    def __init__(self, lost: Lost) -> None:
        super().__init__(lost.text)
        self.lost = lost


def found(fate: Fate | Lost) -> Fate:
    if isinstance(fate, Lost):
        raise LostError(fate)
    return fate


def file_with(side: Side, part_id: int) -> int:
    return max(index for index, file in enumerate(side) if file.first_part_id <= part_id)


def anchor_in(side: Side, place: SurfaceAnchor) -> tuple[int, Anchor]:
    file = file_with(side, place.part_id)
    return file, Anchor(place.part_id - side[file].first_part_id, place.face, place.barycentric)


@dataclass(frozen=True)
class Crossing:
    source: Side
    target: Side
    matching: Matching

    def follow(self, place: SurfaceAnchor) -> Fate | Lost:
        is_freeform = place.feature is not None and place.feature.kind == "freeform"
        return follow(self.matching, *anchor_in(self.source, place), is_freeform=is_freeform)

    def file_of(self, fate: Fate) -> SideFile:
        return self.target[fate.pair.new.file]

    def place(self, fate: Fate, before: SurfaceAnchor) -> SurfaceAnchor:
        """Once it has had to leave its own spot, it stays displaced until a person puts it back."""
        file, anchor = self.file_of(fate), fate.anchor
        locate = partial(locating.at_anchor, file.artifact, anchor.part, anchor.face, anchor.barycentric)
        fields = {
            "part_id": file.first_part_id + anchor.part,
            "part": fate.pair.new.name,
            "file": file.name if len(self.target) > 1 else None,
            "displaced": fate.displaced or before.displaced or None,
        }
        is_large = len(fate.pair.new.mesh.triangles) > SMALL and not fate.pair.new.mesh.brep
        if is_large and not fate.changes and before.feature and before.feature.kind == "freeform":
            # It is the same surface, and finding again that a scan has no feature there costs more than all else.
            feature = Feature(
                id=f"{fields['part_id']}:{anchor.face}", kind="freeform", text=before.feature.text, exact=False
            )
            located = locating.with_thickness(file.artifact, replace(locate(), feature=feature))
        else:
            located = locating.examined(file.artifact, locate, file.first_part_id)
        return SurfaceAnchor.model_validate(vars(located) | fields)

    def with_wall(self, fate: Fate, before: SurfaceAnchor, after: SurfaceAnchor) -> Fate:
        """Tells of a wall whose other side has moved while this face stayed."""
        pair = fate.pair
        if fate.changes or pair.same_mesh or pair.growth != 1 or not before.thickness or not after.thickness:
            return fate
        thickness = before.thickness * pair.unit_scale
        doubt = (before.thickness_uncertainty or 0) * pair.unit_scale + (after.thickness_uncertainty or 0)
        is_wall = (
            abs(after.thickness - thickness) > doubt + 2 * noise_of(pair)
            and not fate.shift.any()
            and has_far_side(pair.old.scene, anchor_in(self.source, before)[1], before.thickness)
            and has_far_side(pair.new.scene, fate.anchor, after.thickness)
            and min(thickness, after.thickness) < _WALL * self._breadth(fate, after)
        )
        return replace(fate, behind=changed_size("wall", thickness, after.thickness)) if is_wall else fate

    def by_hand(self, before: SurfaceAnchor, after: SurfaceAnchor) -> Fate:
        """Unless it is put on what it would have been carried to, the most that is known is that it has changed."""
        (old_file, old), (new_file, new) = anchor_in(self.source, before), anchor_in(self.target, after)
        fate = self.follow(before)
        if isinstance(fate, Fate) and (fate.pair.new.file, fate.anchor.part) == (new_file, new.part):
            feature = self.place(fate, before).feature
            if feature and after.feature and feature.id == after.feature.id and not fate.displaced:
                return replace(fate, anchor=new)
        bodies = (
            self.matching.old_body(old_file, old.part, old.face),
            self.matching.new_body(new_file, new.part, new.face),
        )
        origin, rest = np.array(before.point), rests(*bodies)[0]
        pairs = [pair for pair in self.matching.pairs if (pair.old, pair.new) == bodies]
        ends = place_points(bodies[0].frame, origin), place_points(bodies[1].frame, np.array(after.point))
        pair = pairs[0] if pairs else Pair(*bodies, motion_of(np.eye(3), *ends), rest, same_mesh=False)
        shift = np.array(after.point) - place_points(pair.transform, origin)
        was, now = (place.feature.text if place.feature else "surface" for place in (before, after))
        changes = () if was == now else (f"{was} → {now}",)
        is_there = norms(shift) <= noise_of(pair) and (changes or pair.moved)
        return Fate(replace(pair, same_mesh=False), origin, new, changes, np.zeros(3) if is_there else shift)

    def lost(self, lost: Lost) -> Carried:
        candidates = [
            Candidate(
                part_id=self.target[offer.body.file].first_part_id + offer.body.part,
                point=rounding.coordinates(offer.point, 1000 * offer.body.size / offer.body.frame[0, 0]),
                text=offer.text,
            )
            for offer in lost.offers
        ]
        return Carried("lost", None, lost.text, candidates=candidates or None)

    def _breadth(self, fate: Fate, place: SurfaceAnchor) -> float:
        body = fate.pair.new
        if place.feature is None or place.feature.kind == "freeform":
            return body.size / float(body.frame[0, 0]) / 5
        return breadth_at(body, fate.anchor)
