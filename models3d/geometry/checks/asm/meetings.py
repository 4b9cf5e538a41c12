"""Pairs of parts that lie near each other. A tree of boxes finds them, and pairs that repeat are measured once."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from models3d.geometry.box_tree import BoxTree, Rows, norms
from models3d.geometry.checks.subject import Spot, Subject
from models3d.geometry.measuring.overlaps import Overlap, overlap_of
from models3d.geometry.measuring.relations import between
from models3d.geometry.measuring.separation import Span, separation
from models3d.geometry.measuring.things import part_thing
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Scene
from models3d.geometry.scene_search import scene_search

ONE_PART = "There is no second part in the same frame."
# Millimetres. CAD programs and six-digit files leave this much between faces that are mated.
TOUCHING = 2e-3


class Meeting:
    def __init__(self, scene: Scene, first: int, second: int, clearance: float) -> None:
        self._things, self._clearance = (part_thing(scene, first), part_thing(scene, second)), clearance
        self.placement = scene.parts[first].placement

    @cached_property
    def rough(self) -> Span:
        first, second = self._things
        assert first.sheet and second.sheet  # noqa: PT018
        return separation(first.sheet, second.sheet)

    @cached_property
    def overlap(self) -> Overlap:
        return overlap_of(*self._things, self.rough.length)

    @cached_property
    def gap(self) -> Span:
        """Between the true faces, where those of CAD parts could change the outcome."""
        slack = sum(thing.slack for thing in self._things)
        if slack and TOUCHING < self.rough.length < self._clearance + slack:
            return between(*self._things).least or self.rough
        return self.rough


@dataclass(frozen=True)
class Pair:
    first: int
    second: int
    meeting: Meeting

    def spot(self, subject: Subject, point: Floats, weight: float, value: float) -> Spot:
        """From a point of the pair that was measured."""
        placement = subject.scene.parts[self.first].placement
        if placement is not self.meeting.placement:
            point = place_points(placement @ np.linalg.pinv(self.meeting.placement), point)
        return Spot(self.first, point, weight, value, self.second)


def frames_of(subject: Subject) -> list[list[int]]:
    """The sets of parts that can meet, where there are at least two."""
    frames: dict[int, list[int]] = {}
    for part in subject.parts:
        frames.setdefault(0 if subject.together else id(subject.file_of[part]), []).append(part)
    return [parts for parts in frames.values() if len(parts) > 1]


def pairs_of(subject: Subject) -> list[Pair]:
    scene, clearance, pairs = subject.scene, subject.limits.clearance, []
    meetings: dict[tuple[int, int, bytes], Meeting] = {}
    for parts in frames_of(subject):
        slacks = np.array([part_thing(scene, part).slack for part in parts])
        margins = (max(clearance, TOUCHING) / 2 + slacks)[:, None, None] * [[-1], [1]]
        for first, second in np.array(parts)[_meeting_boxes(scene_search(scene).boxes[parts] + margins)].tolist():
            key = (scene.parts[first].mesh, scene.parts[second].mesh, _arrangement(scene, first, second))
            if key not in meetings:
                meetings[key] = Meeting(scene, first, second, clearance)
            pairs.append(Pair(first, second, meetings[key]))
    return pairs


def _arrangement(scene: Scene, first: int, second: int) -> bytes:
    """Equal for pairs that a rigid motion takes onto each other."""
    ours, theirs = scene.parts[first].placement[:3], scene.parts[second].placement[:3]
    both = np.column_stack([ours[:, :3], theirs[:, :3], theirs[:, 3] - ours[:, 3]])
    scale = float(norms(ours[:, :3].ravel())) or 1
    return bytes((np.round(ours[:, :3].T @ both / scale, 7) + 0.0).tobytes()) + f"{scale:.7g}".encode()


def _meeting_boxes(boxes: Floats) -> Rows:
    """(k, 2), in order."""

    def bound(rows: Rows, nodes: Floats) -> Floats:
        return np.where(((boxes[rows, 0] <= nodes[:, 1]) & (nodes[:, 0] <= boxes[rows, 1])).all(axis=1), 0, np.inf)

    firsts, seconds, _ = BoxTree(boxes).candidates(np.arange(len(boxes)), bound)
    return np.unique(np.column_stack([firsts, seconds])[firsts < seconds], axis=0)
