import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.checks.shells import shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.scene import Mesh
from models3d.geometry.topology import connected_labels


@check("GEO-003", "Inconsistent or inside-out winding", "Turn these faces outwards: recalculate the normals.")
def winding(subject: Subject) -> Finding:
    """Finds edges that both triangles run along in one direction, and reports the patch that disagrees with the rest
    of its body. A closed body with a negative volume is inside out, unless material lies around it, which makes it a
    cavity. A mirrored placement is no fault."""
    return tally(subject, _faults, "flipped surface")


def _faults(mesh: Mesh) -> Faults:
    shells = shells_of(mesh)
    surface, flipped = shells.surface, shells.flipped_sides
    faces = shells.largest_triangles[shells.inside_out] if len(shells.inside_out) else flipped[:0]
    if len(flipped):
        agreeing = surface.neighbours.ravel().copy()
        agreeing[flipped] = -1
        sides = np.flatnonzero(agreeing >= 0).astype(np.int32)
        patches = connected_labels(len(surface.areas), sides // 3, agreeing[sides])
        areas = np.bincount(patches, surface.areas)[patches]
        ours, theirs = flipped // 3, surface.neighbours.ravel()[flipped]
        lesser = ours[
            (areas[ours] < areas[theirs]) | ((areas[ours] == areas[theirs]) & (patches[ours] >= patches[theirs]))
        ]
        faces = np.concatenate([faces, lesser[np.unique(patches[lesser], return_index=True)[1]]])
    return Faults(len(faces), shells.centres(faces))
