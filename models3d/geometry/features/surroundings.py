"""One feature of a large mesh, from no more of the mesh than that feature needs."""

import numpy as np

from models3d.geometry.connectivity import connectivity
from models3d.geometry.features.feature import Found
from models3d.geometry.features.holes import WIDEST_COUNTERBORE
from models3d.geometry.features.patches import UNVISITED, Patches
from models3d.geometry.features.recogniser import Recogniser
from models3d.geometry.features.survey import Survey
from models3d.geometry.scene import Mesh
from models3d.geometry.segmentation import segment_around

_MOST_EXTENSIONS = 3


def recognise_around(mesh: Mesh, triangle: int) -> tuple[Recogniser, Found]:
    """A stepped hole can be longer than a neighbourhood, so more is segmented where it runs into the unknown."""
    patches = segment_around(mesh, triangle)
    for extensions in range(_MOST_EXTENSIONS + 1):
        recogniser = Recogniser(Survey(connectivity(mesh), patches))
        found = recogniser.feature_of(int(patches.of_triangle[triangle]))
        beyond = _loose_end(recogniser.survey, found) if found.form.kind == "hole" else None
        if beyond is None or extensions == _MOST_EXTENSIONS:
            break
        patches = _joined(patches, segment_around(mesh, beyond))
    return recogniser, found


def _loose_end(survey: Survey, hole: Found) -> int | None:
    """An unvisited triangle beside one of its walls, or beside a patch that is small enough to be its shoulder."""
    walls = [survey.region(index) for index in sorted(hole.patches)]
    widest = 2 * WIDEST_COUNTERBORE * hole.form.dimensions["diameter"]
    beside = [other for wall in walls for other in wall.neighbours if np.ptp(other.points, axis=0).max() < widest]
    for region in walls + beside:
        if len(unvisited := region.unvisited):
            return int(unvisited[0])
    return None


def _joined(known: Patches, more: Patches) -> Patches:
    patches, of_triangle = list(known.patches), known.of_triangle.copy()
    for patch in more.patches:
        if (of_triangle[patch.triangles] == UNVISITED).all():
            of_triangle[patch.triangles] = len(patches)
            patches.append(patch)
    return Patches(patches, of_triangle)
