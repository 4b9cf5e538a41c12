import numpy as np

from models3d.findings import Finding, check, skipped
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.scene import Mesh


def _has_cad(subject: Subject) -> bool:
    return any(mesh.brep is not None for mesh in subject.meshes.values())


@check("GEO-007", "Invalid B-rep", "Heal or rebuild these faces in the CAD program, and export again.", slow=_has_cad)
def invalid_brep(subject: Subject) -> Finding:
    """Runs Open CASCADE's shape analyser on each CAD part as it was imported, and reports the faces that it rejects."""
    if not _has_cad(subject):
        return skipped("No part is CAD.")
    return tally(subject, _faults, "invalid face")


def _faults(mesh: Mesh) -> Faults | None:
    if mesh.brep is None or mesh.triangle_faces is None:
        return None
    from models3d.geometry.brep.validity import invalid_faces

    triangles = np.array([(mesh.triangle_faces == face).argmax() for face in invalid_faces(mesh.brep)], np.intp)
    return Faults(len(triangles), mesh.vertices[mesh.triangles[triangles]].mean(axis=1, dtype=np.float64))
