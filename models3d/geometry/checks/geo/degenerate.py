import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.connectivity import NO_NEIGHBOUR, distinct
from models3d.geometry.scene import Mesh
from models3d.geometry.weld import weld


@check("GEO-004", "Degenerate and duplicate triangles", "Merge vertices by distance, and delete doubled faces.")
def degenerate(subject: Subject) -> Finding:
    """Counts triangles without area, and those that repeat another's three corners in the same order. A back-to-back
    pair is a two-sided sheet and is accepted. The triangles of CAD parts are MeshCue's own, and are not judged."""
    return tally(subject, _faults, "degenerate or duplicate triangle")


def _faults(mesh: Mesh) -> Faults | None:
    if mesh.brep is not None:
        return None
    shells = shells_of(mesh)
    surface = shells.surface
    wrong = surface.areas <= 1e-12 * surface.areas.mean()
    # A repeated triangle crowds its edges, or where it stands alone, flips them.
    crowded = np.flatnonzero(surface.neighbours.ravel() == NO_NEIGHBOUR) if len(shells.crowded_sides) else []
    suspects = distinct(np.concatenate([crowded, shells.flipped_sides]).astype(np.int32) // 3)
    if len(suspects):
        corners = surface.triangles[suspects]
        from_lowest = np.take_along_axis(corners, (corners.argmin(axis=1)[:, None] + np.arange(3)) % 3, axis=1)
        wrong[np.delete(suspects, np.unique(weld(from_lowest)[1], return_index=True)[1])] = True
    return Faults(int(wrong.sum()), shells.centres(np.flatnonzero(wrong)))
