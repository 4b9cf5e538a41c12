import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.scene import Mesh
from models3d.geometry.triangle_search import TriangleSearch

_SMALL = 1e-3
_TOGETHER = 0.02
_TOUCHING = 0.01


@check("GEO-006", "Loose fragments", "Delete them, or attach them to the body.")
def fragments(subject: Subject) -> Finding:
    """Finds bodies with under 0.1% of their mesh's area that lie more than 1% of its size away from the rest,
    and from whatever hangs on it. Cavities are none, nor are small bodies that together make over 2% of the area."""
    return tally(subject, _faults, "loose fragment")


def _faults(mesh: Mesh) -> Faults | None:
    shells = shells_of(mesh)
    if shells.body_count == 1:
        return None
    surface, bodies = shells.surface, shells.bodies
    areas = np.bincount(bodies, surface.areas)
    small = (areas < _SMALL * areas.sum()) & (areas > 0)
    small[shells.cavities] = False
    if not small.any() or areas[small].sum() > _TOGETHER * areas.sum():
        return None
    reach = _TOUCHING * np.ptp(surface.vertices[surface.triangles[~small[bodies], 0]], axis=0).max()
    gaps, held = np.full(len(areas), np.inf), ~small
    # A small body may hang on another that hangs on a large one.
    while held.any() and small.any():
        rows = np.flatnonzero(small[bodies] & ~shells.idle)
        corners = surface.vertices[surface.triangles[rows]].reshape(-1, 3)
        distances = TriangleSearch(surface.vertices, surface.triangles[held[bodies]]).nearest(corners)[0]
        np.minimum.at(gaps, np.repeat(bodies[rows], 3), distances)
        held = small & (gaps <= reach)
        small &= ~held
    loose = np.flatnonzero(small)
    return Faults(len(loose), shells.centres(shells.largest_triangles[loose]), gaps[loose])
