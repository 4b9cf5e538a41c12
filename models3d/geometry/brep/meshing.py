"""Triangles for an exact shape, with every face accounted for."""

from dataclasses import dataclass

import numpy as np
from OCP.BRep import BRep_Tool
from OCP.BRepLib import BRepLib_ToolTriangulatedShape
from OCP.BRepMesh import BRepMesh_IncrementalMesh
from OCP.IMeshTools import IMeshTools_Parameters
from OCP.Poly import Poly_Triangulation
from OCP.TopAbs import TopAbs_REVERSED
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS_Face, TopoDS_Shape

from models3d.geometry.brep.shapes import faces_of, loose_bounds, matrix_of, to_bytes
from models3d.geometry.brep.triangulations import Patch, patches_of
from models3d.geometry.scene import Mesh, Points

DEFLECTION = 0.001
"""How far a triangle may lie from its face, as a share of the mean side of the body's box."""
ANGLE = 0.5
"""Radians that the surface may turn along one triangle's edge."""


@dataclass(frozen=True, eq=False)
class Meshed:
    mesh: Mesh | None
    """None when no face could be meshed."""
    origins: list[int]
    """For each face of the mesh, the face of the given shape that it came from: a repair may split one."""
    gaps: list[Points]
    """A point on each face that has no triangles."""


def mesh_shape(shape: TopoDS_Shape) -> Meshed:
    faces = faces_of(shape)
    exact = [BRep_Tool.IsGeometric_s(face) for face in faces]
    size = float(np.ptp(loose_bounds(shape), axis=0).mean())
    if any(exact):
        BRepMesh_IncrementalMesh(shape, _parameters(size))
    triangulations = {number: found for number, face in enumerate(faces) if (found := _triangulation(face))}
    gaps = [loose_bounds(face).mean(axis=0) for number, face in enumerate(faces) if number not in triangulations]
    if not triangulations:
        return Meshed(None, [], gaps)
    for number, triangulation in triangulations.items():
        BRepLib_ToolTriangulatedShape.ComputeNormals_s(faces[number], triangulation)
    unplaced = patches_of(list(triangulations.values()))
    patches = [_placed(patch, faces[number]) for number, patch in zip(triangulations, unplaced, strict=True)]
    return Meshed(
        _joined(patches, list(triangulations), to_bytes(shape) if all(exact) else None), list(range(len(faces))), gaps
    )


def _parameters(size: float) -> IMeshTools_Parameters:
    parameters = IMeshTools_Parameters()
    parameters.Deflection = max(size * DEFLECTION, 1e-6)
    parameters.Angle = ANGLE
    parameters.InParallel = True
    return parameters


def _triangulation(face: TopoDS_Face) -> Poly_Triangulation | None:
    triangulation = BRep_Tool.Triangulation_s(face, TopLoc_Location())
    return triangulation if triangulation is not None and triangulation.NbTriangles() else None


def _placed(patch: Patch, face: TopoDS_Face) -> Patch:
    vertices, triangles, normals = patch.vertices, patch.triangles, patch.normals
    backwards = face.Orientation() == TopAbs_REVERSED
    if backwards:
        normals = -normals
    location = face.Location()
    if not location.IsIdentity():
        matrix = matrix_of(location)
        scale = location.Transformation().ScaleFactor()
        vertices = vertices @ matrix[:3, :3].T + matrix[:3, 3]
        normals = (normals @ matrix[:3, :3].T / abs(scale)).astype(np.float32)
        backwards ^= scale < 0
    return Patch(vertices, triangles[:, ::-1] if backwards else triangles, normals)


def _joined(patches: list[Patch], face_numbers: list[int], brep: bytes | None) -> Mesh:
    counts = [len(patch.triangles) for patch in patches]
    starts = np.cumsum([0, *(len(patch.vertices) for patch in patches[:-1])], dtype=np.int32)
    return Mesh(
        vertices=np.concatenate([patch.vertices for patch in patches]),
        triangles=np.concatenate([patch.triangles for patch in patches]) + np.repeat(starts, counts)[:, None],
        normals=np.concatenate([patch.normals for patch in patches]),
        triangle_faces=np.repeat(np.array(face_numbers, np.int32), counts),
        brep=brep,
    )
