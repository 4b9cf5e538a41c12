"""A closed mesh as a solid for booleans."""

from weakref import WeakKeyDictionary

import numpy as np
from manifold3d import Manifold, ManifoldError, Mesh64, OpType

from models3d.geometry.connectivity import connectivity
from models3d.geometry.enclosure import facing_out, shell_labels
from models3d.geometry.scene import Mesh

# Past these, uniting takes seconds.
_MOST_TRIANGLES = 500_000
_MOST_SHELLS = 200

_solids: WeakKeyDictionary[Mesh, Manifold | None] = WeakKeyDictionary()


def solid_of(mesh: Mesh) -> Manifold | None:
    """None for a mesh that is not closed."""
    if mesh not in _solids:
        surface = connectivity(facing_out(mesh))
        try:
            solid = Manifold(Mesh64(surface.vertices, np.ascontiguousarray(surface.triangles, np.uint64)))
            _solids[mesh] = solid if solid.volume() > 0 else None
        except ManifoldError:
            _solids[mesh] = None
    return _solids[mesh]


def material_of(mesh: Mesh) -> Mesh:
    """Facing out and with shells that overlap united, so that its integrals count each bit of material once."""
    if len(mesh.triangles) <= _MOST_TRIANGLES:
        surface = connectivity(mesh)
        count = len(np.unique(shell_labels(surface.triangles, len(surface.vertices))))
        solid = solid_of(mesh) if 1 < count <= _MOST_SHELLS else None
        shells = solid.decompose() if solid is not None else []
        # A cavity may hold another body, and a union would lose that.
        if len(shells) > 1 and all(shell.volume() > 0 for shell in shells):
            union = Manifold.batch_boolean(shells, OpType.Add).to_mesh64()
            return Mesh(np.array(union.vert_properties), np.array(union.tri_verts, np.int32))
    return facing_out(mesh)
