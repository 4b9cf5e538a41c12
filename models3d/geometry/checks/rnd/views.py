"""What lies under each pixel of each file, seen from the eight corners and the six sides of its box."""

import itertools
from dataclasses import dataclass

import numpy as np

from meshcue.contract.drawing.shots import Shot, ShownFile
from meshcue.contract.drawing.views import Camera
from models3d.geometry.box_tree import Rows
from models3d.geometry.checks.shells import Mask
from models3d.geometry.checks.subject import File, Subject
from models3d.geometry.rendering.buffers import buffers_of
from models3d.geometry.rendering.lens import lens_of, unit
from models3d.geometry.rendering.staging import Staging

SIDE = 384
_CORNERS = list(itertools.product((-1.0, 1.0), (-0.9, 0.9), (-0.8, 0.8)))
# A little askew, so that no face is seen edge-on.
_SIDES = [sign * axis + (0.02, 0.03, 0.04) for axis in np.eye(3) for sign in (-1, 1)]


@dataclass(frozen=True, eq=False)
class View:
    """One row for each pixel that shows something."""

    file: File
    from_corner: bool
    parts: Rows
    faces: Rows
    backs: Mask
    pixel_area: float
    """In the subject's units."""


def views_of(subject: Subject) -> list[View]:
    views, first = [], 0
    for file in subject.files:
        shown = tuple(part for part in subject.parts if subject.file_of[part] is file)
        shot = Shot(files=(ShownFile(artifact="", first_part_id=first),), only=shown)
        staging = Staging(shot, {"": file.scene}.__getitem__)
        centre, pixel = staging.bounds.mean(axis=0), staging.size / SIDE * float(np.linalg.norm(file.stand[:3, 0]))
        for number, way in enumerate(np.vstack([_CORNERS, _SIDES])):
            camera = Camera(
                position=tuple(centre + 2 * staging.size * unit(way)), target=tuple(centre), height=staging.size
            )
            seen = buffers_of(staging.loads, lens_of(camera, staging.upright, staging.bounds, SIDE, SIDE))
            rows = np.flatnonzero(seen.covered)
            parts, faces = seen.parts[rows].astype(np.intp), seen.faces[rows].astype(np.intp)
            views.append(View(file, number < len(_CORNERS), parts, faces, seen.backs(rows), pixel**2))
        first += len(file.scene.parts)
    return views
