"""Meshes and placements with known dimensions."""

import numpy as np
import trimesh
from scipy.spatial.transform import Rotation

from models3d.geometry.scene import Mesh, Part, Scene


def mesh_of(shape, **fields):
    return Mesh(np.array(shape.vertices), np.array(shape.faces, np.int32), **fields)


def box(size=(2, 2, 2), **fields):
    return mesh_of(trimesh.creation.box(size), **fields)


def sphere(subdivisions=3):
    return mesh_of(trimesh.creation.icosphere(subdivisions))


def cylinder(radius=1, height=2, sides=32):
    return mesh_of(trimesh.creation.cylinder(radius, height, sections=sides))


def prism(outline, height):
    """A convex counter-clockwise outline, raised along Z, with its ends cut into fans of slivers."""
    count = len(outline)
    vertices = np.array([(x, y, z) for z in (0, height) for x, y in outline], dtype=float)
    triangles = []
    for this in range(count):
        after = (this + 1) % count
        triangles += [(this, after, count + after), (this, count + after, count + this)]
        if 0 < this < count - 1:
            triangles += [(0, after, this), (count, count + this, count + after)]
    return Mesh(vertices, np.array(triangles, np.int32))


def unwelded(mesh, **fields):
    corners = mesh.vertices[mesh.triangles].reshape(-1, 3)
    return Mesh(corners, np.arange(len(corners), dtype=np.int32).reshape(-1, 3), **fields)


def placement(scale=1, move=(0, 0, 0), turn=(0, 0, 0)):
    """Scaled, turned by a rotation vector in degrees, then moved."""
    matrix = np.eye(4)
    matrix[:3, :3] = Rotation.from_rotvec(turn, degrees=True).as_matrix() * np.broadcast_to(scale, 3)
    matrix[:3, 3] = move
    return matrix


def alone(mesh, matrix=None, **fields):
    return Scene([mesh], [Part("part", 0, np.eye(4) if matrix is None else matrix)], **fields)


def random_placement(random):
    scale = [1, random.uniform(0.2, 3), random.uniform(0.2, 3, 3)][random.integers(3)] * random.choice([-1, 1], 3)
    return placement(scale, random.uniform(-9, 9, 3), random.uniform(-180, 180, 3) * random.integers(2))


def random_mesh(random, most=40):
    """Loose triangles, some without area, and a far vertex that none uses."""
    count = int(random.integers(4, most))
    vertices = np.vstack([random.normal(size=(count, 3)), [500, 500, 500]]).astype(random.choice(["f4", "f8"]))
    return Mesh(vertices, random.integers(count, size=(int(random.integers(1, most)), 3), dtype=np.int32))


def random_scene(random, most=40):
    meshes = [random_mesh(random, most) for _ in range(random.integers(1, 5))]
    placed = [*range(len(meshes)), *random.integers(len(meshes), size=4).tolist()]
    return Scene(meshes, [Part(f"p{index}", mesh, random_placement(random)) for index, mesh in enumerate(placed)])


def placed_corners(scene, part):
    """(m, 3, 3) in the file's frame."""
    mesh = scene.meshes[part.mesh]
    return mesh.vertices[mesh.triangles].astype(float) @ part.placement[:3, :3].T + part.placement[:3, 3]
