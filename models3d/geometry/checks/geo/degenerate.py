import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.connectivity import distinct
from models3d.geometry.scene import Mesh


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
    wrong = shells.idle | (surface.areas <= 1e-12 * surface.areas.mean())
    # A triangle that stands alone with its repeat has that as its only neighbour.
    flipped = distinct(shells.flipped_sides // 3)
    around = surface.neighbours[flipped]
    wrong[flipped[(around == around[:, :1]).all(axis=1) & (around[:, 0] < flipped)]] = True
    return Faults(int(wrong.sum()), shells.centres(np.flatnonzero(wrong)))
