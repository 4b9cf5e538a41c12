"""Triangles for an exact shape, with every face accounted for."""

from dataclasses import dataclass, replace

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.BRepGProp import BRepGProp
from OCP.BRepLib import BRepLib_ToolTriangulatedShape
from OCP.GProp import GProp_GProps
from OCP.Poly import Poly_Triangulation
from OCP.ShapeFix import ShapeFix_Shape
from OCP.TopAbs import TopAbs_REVERSED
from OCP.TopoDS import TopoDS_Face, TopoDS_Shape

from models3d.geometry.brep.kernel import NOT_FINITE
from models3d.geometry.brep.mesher import triangulate, triangulate_alone, triangulation_of
from models3d.geometry.brep.shapes import (
    ShapeKey,
    corner_point,
    face_keys,
    faces_of,
    from_bytes,
    loose_bounds,
    matrix_of,
    to_bytes,
)
from models3d.geometry.brep.triangulations import FaceMesh, face_meshes_of
from models3d.geometry.placements import place_points
from models3d.geometry.refusals import malformed
from models3d.geometry.scene import Mesh, Points

DEFLECTION = 0.001
"""How far a triangle may lie from its face, as a share of the mean side of the body's box."""
_LEAST_DEFLECTION = 1e-6


@dataclass(frozen=True, eq=False)
class Meshed:
    mesh: Mesh | None
    """None when no face could be meshed."""
    origins: list[TopoDS_Face]
    """For each face of the mesh, the face of the given shape that it came from: a repair may split one."""
    gaps: list[Points]
    """A point on each face that has no triangles."""


@dataclass(frozen=True, eq=False)
class _Attempt:
    brep: bytes | None
    faces: list[TopoDS_Face]
    origins: list[TopoDS_Face]
    bare: list[TopoDS_Face]


def mesh_shape(shape: TopoDS_Shape) -> Meshed:
    size = float(np.ptp(loose_bounds(shape), axis=0).mean())
    if not np.isfinite(size):
        raise malformed(NOT_FINITE)
    deflection = max(size * DEFLECTION, _LEAST_DEFLECTION)
    attempt = _attempt(shape, faces_of(shape), deflection)
    if attempt.bare and attempt.brep:
        healed = _attempt(*_healed(attempt.brep, attempt.origins), deflection)
        if len(healed.bare) < len(attempt.bare) and len(healed.faces) >= len(attempt.faces):
            attempt = healed

    pieces: list[tuple[int, TopoDS_Face]] = []
    gaps = []
    bare = set(attempt.bare)
    for number, face in enumerate(attempt.faces):
        cover = triangulate_alone(face, deflection) if face in bare else [face] if triangulation_of(face) else []
        pieces += [(number, piece) for piece in cover]
        if face in bare and not cover:
            gaps.append(corner_point(face))
    return Meshed(_mesh_of(pieces, attempt.brep) if pieces else None, attempt.origins, gaps)


def _attempt(shape: TopoDS_Shape, origins: list[TopoDS_Face], deflection: float) -> _Attempt:
    faces = faces_of(shape)
    exact = [BRep_Tool.IsGeometric_s(face) for face in faces]
    # Stored first: meshing may restate a surface, and the stored shape must say what the file says.
    brep = to_bytes(shape) if all(exact) else None
    bare = triangulate(shape, faces, deflection) if any(exact) else [f for f in faces if not triangulation_of(f)]
    return _Attempt(brep, faces, origins, [face for face in bare if not _has_no_area(face, deflection)])


def _healed(brep: bytes, origins: list[TopoDS_Face]) -> tuple[TopoDS_Shape, list[TopoDS_Face]]:
    shape = from_bytes(brep)
    faces = faces_of(shape)
    healer = ShapeFix_Shape(shape)
    healer.Perform()
    came_from: dict[ShapeKey, TopoDS_Face] = {}
    for face, origin in zip(faces, origins, strict=True):
        came_from.update(dict.fromkeys(face_keys(healer.Context().Apply(face)), origin))
    return healer.Shape(), [came_from.get(key, key.shape) for key in face_keys(healer.Shape())]


def _has_no_area(face: TopoDS_Face, deflection: float) -> bool:
    """A face that has collapsed to a point or a line leaves no gap. A broken boundary can also give no area."""
    if not BRep_Tool.IsGeometric_s(face) or not BRepCheck_Analyzer(face).IsValid():
        return False
    properties = GProp_GProps()
    BRepGProp.SurfaceProperties_s(face, properties)
    return bool(abs(properties.Mass()) < (deflection / 100) ** 2)


def _mesh_of(pieces: list[tuple[int, TopoDS_Face]], brep: bytes | None) -> Mesh:
    faces = [face for _, face in pieces]
    triangulations: list[Poly_Triangulation] = [triangulation_of(face) for face in faces]
    has_normals = all(
        BRep_Tool.IsGeometric_s(face) or triangulation.HasNormals()
        for face, triangulation in zip(faces, triangulations, strict=True)
    )
    for face, triangulation in zip(faces, triangulations, strict=True):
        BRepLib_ToolTriangulatedShape.ComputeNormals_s(face, triangulation)
    face_meshes = [
        _placed(face_mesh, face) for face_mesh, face in zip(face_meshes_of(triangulations), faces, strict=True)
    ]
    mesh = _joined(face_meshes, [number for number, _ in pieces], brep)
    # Normals averaged over a tessellated face would round off the creases in it.
    return mesh if has_normals else replace(mesh, normals=None)


def _placed(face_mesh: FaceMesh, face: TopoDS_Face) -> FaceMesh:
    vertices, triangles, normals = face_mesh.vertices, face_mesh.triangles, face_mesh.normals
    backwards = face.Orientation() == TopAbs_REVERSED
    if backwards:
        normals = -normals
    location = face.Location()
    if not location.IsIdentity():
        matrix = matrix_of(location)
        scale = location.Transformation().ScaleFactor()
        vertices = place_points(matrix, vertices)
        normals = (normals @ matrix[:3, :3].T / abs(scale)).astype(np.float32)
        backwards ^= scale < 0
    return FaceMesh(vertices, triangles[:, ::-1] if backwards else triangles, normals)


def _joined(face_meshes: list[FaceMesh], face_numbers: list[int], brep: bytes | None) -> Mesh:
    counts = [len(face_mesh.triangles) for face_mesh in face_meshes]
    starts = np.cumsum([0, *(len(face_mesh.vertices) for face_mesh in face_meshes[:-1])], dtype=np.int32)
    return Mesh(
        vertices=np.concatenate([face_mesh.vertices for face_mesh in face_meshes]),
        triangles=np.concatenate([face_mesh.triangles for face_mesh in face_meshes])
        + np.repeat(starts, counts)[:, None],
        normals=np.concatenate([face_mesh.normals for face_mesh in face_meshes]),
        triangle_faces=np.repeat(np.array(face_numbers, np.int32), counts),
        brep=brep,
    )
