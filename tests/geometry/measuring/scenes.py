"""Scenes with known dimensions for the measuring tests."""

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from models3d.geometry.scene import Mesh, Part, Scene
from tests import cad_builder
from tests.geometry.brep.measures import read


def mesh_of(shape):
    return Mesh(np.array(shape.vertices), np.array(shape.faces, np.int32))


def box(low=(0, 0, 0), high=(10, 10, 10)):
    return mesh_of(trimesh.creation.box(bounds=[low, high]))


def ball(radius=5, detail=3):
    return mesh_of(trimesh.creation.icosphere(detail, radius))


def tube(inner=3, outer=5, height=10, sides=48):
    return mesh_of(trimesh.creation.annulus(inner, outer, height, sections=sides))


def pose(seed=None, at=(0, 0, 0), scale=(1, 1, 1)):
    placement = np.eye(4)
    placement[:3, :3] = (np.eye(3) if seed is None else Rotation.random(rng=seed).as_matrix()) * scale
    placement[:3, 3] = at
    return placement


def scene_of(*meshes, placement=None):
    placement = np.eye(4) if placement is None else placement
    return Scene(list(meshes), [Part(f"part {index}", index, placement) for index in range(len(meshes))])


def cad_scene(folder, *shapes, placement=None):
    paths = [cad_builder.write_brep(folder / f"{index}.brep", shape) for index, shape in enumerate(shapes)]
    return scene_of(*(read(path).meshes[0] for path in paths), placement=placement)
