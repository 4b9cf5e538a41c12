"""The box of each file, whose own origin is its pivot."""

from dataclasses import dataclass

import numpy as np

from models3d.geometry.areas import chunks
from models3d.geometry.checks.subject import File, Spot, Subject
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene_search import scene_search
from models3d.geometry.summary import summarise


@dataclass(frozen=True, eq=False)
class Extent:
    box: Floats
    lowest_part: int

    def lowest(self, subject: Subject, share: float) -> Spot:
        mesh = subject.mesh(self.lowest_part)
        points = place_points(subject.scene.parts[self.lowest_part].placement, mesh.vertices)
        heights = points[:, 2].copy()
        used = (mesh.triangles[chunk].ravel() for chunk in chunks(len(mesh.triangles)))
        lowest = min((corners[heights.take(corners).argmin()] for corners in used), key=heights.item)
        return Spot(self.lowest_part, points[lowest], share, share)


def extents_of(subject: Subject) -> list[Extent]:
    placements = np.array([part.placement[:3, :3] for part in subject.scene.parts])
    boxes = scene_search(subject.scene).boxes
    if (np.count_nonzero(placements, axis=2) > 1).any():
        # The box around a turned box is too large.
        boxes = np.array([part.bounds for part in summarise(subject.scene).parts])
    by_file: dict[File, list[int]] = {}
    for part in subject.parts:
        by_file.setdefault(subject.file_of[part], []).append(part)
    return [
        Extent(np.array([boxes[own, 0].min(axis=0), boxes[own, 1].max(axis=0)]), own[boxes[own, 0, 2].argmin()])
        for own in by_file.values()
    ]
