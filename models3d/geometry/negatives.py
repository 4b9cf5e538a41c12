"""Cutting a slicer's negative parts out of the objects that they belong to, as the slicer does when it prints."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from manifold3d import Manifold

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.placements import place_points
from models3d.geometry.scene import Matrix, Mesh, Part, Scene
from models3d.geometry.solids import solid_of
from models3d.geometry.triangle_search import TriangleSearch


def with_negatives_cut(scene: Scene, parts: Sequence[int]) -> Scene:
    """Only those parts are cut. One of which nothing is left has a mesh without triangles."""
    objects, cutters = scene.outermost_groups(), defaultdict(list)
    for part in scene.parts:
        if part.role == "negative" and part.group is not None:
            cutters[objects[part.group]].append(part)
    meshes, placed = list(scene.meshes), list(scene.parts)
    for index in parts:
        part = scene.parts[index]
        if part.group is not None and (own := cutters.get(objects[part.group])):
            mesh = _cut(scene, part, own)
            if mesh is not scene.meshes[part.mesh]:
                placed[index] = replace(part, mesh=len(meshes))
                meshes.append(mesh)
    return replace(scene, meshes=meshes, parts=placed)


def _cut(scene: Scene, part: Part, cutters: list[Part]) -> Mesh:
    mesh, inverse = scene.meshes[part.mesh], np.linalg.pinv(part.placement)
    moves = [(cutter, inverse @ cutter.placement) for cutter in cutters]
    moves = [(cutter, move) for cutter, move in moves if _may_meet(mesh, scene.meshes[cutter.mesh], move)]
    if not moves:
        return mesh
    solid = _solid(scene, part)
    for cutter, move in moves:
        solid -= _solid(scene, cutter).transform(move[:3])
    left = solid.to_mesh64()
    vertices, triangles = np.array(left.vert_properties), np.array(left.tri_verts, np.int32)
    colors, materials = mesh.triangle_colors, mesh.triangle_materials
    if len(triangles) and (colors is not None or materials is not None):
        # Paint comes from the nearest of the triangles that were there.
        search = TriangleSearch(mesh.vertices.astype(np.float64), mesh.triangles)
        nearest = search.nearest(vertices[triangles].mean(axis=1))[1]
        colors = None if colors is None else colors[nearest]
        materials = None if materials is None else materials[nearest]
    return Mesh(vertices, triangles, triangle_colors=colors, triangle_materials=materials)


def _may_meet(mesh: Mesh, cutter: Mesh, move: Matrix) -> bool:
    own, other = mesh.vertices, place_points(move, cutter.vertices)
    return bool((own.min(axis=0) < other.max(axis=0)).all() and (other.min(axis=0) < own.max(axis=0)).all())


def _solid(scene: Scene, part: Part) -> Manifold:
    if (solid := solid_of(scene.meshes[part.mesh])) is None:
        cause = f"A negative part cannot be subtracted, because {part.name or 'a part'} is not a closed mesh."
        raise MeshCueError(Code.MODEL_FORMAT, cause, "Repair it in the slicer, or export the model from there.")
    return solid
