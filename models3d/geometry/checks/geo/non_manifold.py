import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.scene import Mesh
from models3d.geometry.topology import find_edges


@check("GEO-001", "Non-manifold edges and vertices", "Join the surfaces there with some volume, or move them apart.")
def non_manifold(subject: Subject) -> Finding:
    """Counts edges that more than two triangles share, and vertices where separate fans meet, after welding by
    position. Bodies that only touch are accepted where the file keeps them apart: CAD solids, and meshes whose own
    indices give every edge two triangles."""
    return tally(subject, _faults, "non-manifold place")


def _faults(mesh: Mesh) -> Faults | None:
    if mesh.brep is not None:
        return None
    shells = shells_of(mesh)
    points = np.concatenate([shells.middles(shells.crowded_sides), shells.surface.vertices[shells.pinched_vertices]])
    welded = len(shells.surface.vertices) < len(mesh.vertices)
    if len(points) and welded and (find_edges(mesh.triangles).counts == 2).all():
        return None
    return Faults(len(points), points)
