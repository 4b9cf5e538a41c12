"""What the tests of the CAD readers ask of a scene."""

import numpy as np
import pytest

from meshcue.contract.errors import MeshCueError
from models3d.geometry.formats import iges, occt_brep, step
from models3d.geometry.source import Source


def read(path, **sidecars):
    reader = {".step": step, ".igs": iges, ".brep": occt_brep}[path.suffix]
    return reader.read(Source(path.name, path, sidecars))


def refusal(path, **sidecars):
    with pytest.raises(MeshCueError) as raised:
        read(path, **sidecars)
    return raised.value.problem


def corners(scene, part):
    mesh = scene.meshes[part.mesh]
    return (mesh.vertices @ part.placement[:3, :3].T + part.placement[:3, 3])[mesh.triangles]


def bounds(scene, *parts):
    points = np.concatenate([corners(scene, part) for part in parts or scene.parts]).reshape(-1, 3)
    return np.array([points.min(axis=0), points.max(axis=0)])


def volume(mesh):
    a, b, c = (mesh.vertices - mesh.vertices.mean(axis=0))[mesh.triangles.T]
    return np.einsum("ij,ij->", a, np.cross(b, c)) / 6


def is_watertight(mesh):
    _, welded = np.unique(mesh.vertices.round(6) + 0.0, axis=0, return_inverse=True)
    edges = np.sort(welded.ravel()[mesh.triangles][:, [[0, 1], [1, 2], [2, 0]]].reshape(-1, 2))
    return not (np.unique(edges[edges[:, 0] != edges[:, 1]], axis=0, return_counts=True)[1] % 2).any()


def color(scene, material):
    return None if material is None else pytest.approx(scene.materials[material].color, abs=2e-3)


def codes(scene):
    return [notice.code for notice in scene.notices]
