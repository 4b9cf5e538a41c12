"""What the kernel itself finds wrong with a stored shape."""

from OCP.BRep import BRep_Tool
from OCP.BRepCheck import BRepCheck_Analyzer
from OCP.TopAbs import TopAbs_FACE, TopAbs_SHELL, TopAbs_SOLID

from models3d.geometry.brep.kernel import silence
from models3d.geometry.brep.shapes import ShapeKey, faces_of, from_bytes, holds, subshapes


def invalid_faces(brep: bytes) -> list[int]:
    """As `Mesh.triangle_faces` counts them. A solid that is wrong only as a whole is named by its first face."""
    shape = from_bytes(brep)
    with silence():
        analyzer = BRepCheck_Analyzer(shape)
        if analyzer.IsValid():
            return []
        faces = faces_of(shape)
        if wrong := [number for number, face in enumerate(faces) if not analyzer.IsValid(face)]:
            return wrong
        solids = [solid for solid in subshapes(shape, TopAbs_SOLID) if not analyzer.IsValid(solid)]
    firsts = {ShapeKey(face) for solid in solids for face in faces_of(solid)[:1]}
    return [number for number, face in enumerate(faces) if ShapeKey(face) in firsts] or [0]


def is_closed(brep: bytes) -> bool:
    """Whether every face lies in a shell that has no free edge."""
    shape = from_bytes(brep)
    shells = subshapes(shape, TopAbs_SHELL)
    return not holds(shape, TopAbs_FACE, TopAbs_SHELL) and all(BRep_Tool.IsClosed_s(shell) for shell in shells)
