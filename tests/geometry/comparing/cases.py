"""Comparing scenes as a worker does, and scenes to compare."""

from functools import partial
from itertools import count

import numpy as np
import trimesh

from models3d.geometry.comparing.report import report_of
from models3d.geometry.comparing.study import Study
from models3d.geometry.matching import Model, match
from models3d.geometry.scene import Mesh
from models3d.tasks.comparing import Order
from models3d.tasks.sides import SideFile
from tests import cad_builder
from tests.designs.building import read, write_stl
from tests.geometry.meshes import alone

_SIDE = (SideFile("", "part", "part", 0, 1, "z"),)
ORDER = Order(_SIDE, _SIDE, "mm", (tuple(np.eye(4).ravel()),))
_numbers = count()


def study(old, new, tolerance=None, align=False):
    """Of scenes in millimetres, or of models."""
    sides = [[side if isinstance(side, Model) else Model(side, "part", 1)] for side in (old, new)]
    return Study(*sides, partial(match, *sides), tolerance, align=align)


def compare(old, new, **options):
    return report_of(study(old, new, **options), ORDER).differences


def saved(folder, shape, sides=None):
    """As STEP, or as an STL with so many sides to a circle."""
    path = folder / f"{next(_numbers)}.{'stl' if sides else 'step'}"
    write_stl(path, shape, sides) if sides else cad_builder.write_step(path, shape)
    return read(path)


def scanned(scene, seed=0, noise=0.02, edge=1.5, keep=None, dent=None):
    """Fine, noisy triangles. `keep` chooses some by their centres, and `dent` moves vertices."""
    mesh = scene.meshes[0]
    fine = trimesh.Trimesh(*trimesh.remesh.subdivide_to_size(mesh.vertices, mesh.triangles, edge))
    vertices = np.array(fine.vertices) + (dent(fine.vertices) if dent else 0)
    vertices += np.random.default_rng(seed).normal(0, noise, vertices.shape)
    triangles = fine.faces[keep(fine.triangles_center)] if keep else fine.faces
    return alone(Mesh(vertices, np.array(triangles, np.int32)))
