from dataclasses import replace

import numpy as np

from models3d.findings import Finding, check
from models3d.geometry.box_tree import norms
from models3d.geometry.checks.coats import coats_of
from models3d.geometry.checks.shells import is_open, shells_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import Faults, tally
from models3d.geometry.scene import Mesh
from models3d.geometry.topology import connected_labels, side_ends


@check("GEO-002", "Open boundaries", "Fill the holes, or give a sheet some thickness.")
def open_boundaries(subject: Subject) -> Finding:
    """Counts rims of edges that have one triangle, longest first. Vertices are welded by position, so seams in UVs or
    normals are no holes. A closed B-rep counts as closed. Open sheets whose materials are all double-sided are told
    and not warned of."""
    finding = tally(subject, _faults, "open boundary")
    if not finding.faulty:
        return finding
    on_open = [coat for coat in subject.shared(coats_of) if len(shells_of(coat.mesh).open_sides)]
    return replace(finding, intended=all(coat.material and coat.material.double_sided for coat in on_open))


def _faults(mesh: Mesh) -> Faults | None:
    if not is_open(mesh):
        return None
    shells = shells_of(mesh)
    vertices, ends = shells.surface.vertices, side_ends(shells.surface.triangles, shells.open_sides)
    rims = connected_labels(len(vertices), ends[:, 0], ends[:, 1])[ends[:, 0]]
    labels, firsts = np.unique(rims, return_index=True)
    lengths = np.bincount(rims, norms(vertices[ends[:, 1]] - vertices[ends[:, 0]]))[labels]
    return Faults(len(labels), shells.middles(shells.open_sides[firsts]), lengths)
