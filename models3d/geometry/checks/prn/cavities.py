from dataclasses import replace

from models3d.findings import Finding, check
from models3d.geometry.checks.prn.pieces import solid_pieces
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.scene import Mesh


@check("PRN-006", "Enclosed cavities", "Add a drain hole, or fill it: it traps resin, powder and supports.", slow=True)
def cavities(subject: Subject) -> Finding:
    """Counts closed bodies that face inwards and lie within material, largest first."""
    return replace(tally(subject, _faults, "enclosed cavity"), unjudged=subject.shared(solid_pieces)[1])


def _faults(mesh: Mesh) -> Faults:
    shells = shells_of(mesh)
    bodies = shells.cavities
    return Faults(len(bodies), shells.centres(shells.largest_triangles[bodies]), -shells.volumes[bodies])
