"""What a STEP representation item is made of, read from its entities."""

from collections.abc import Collection

from OCP import StepGeom, StepShape, StepVisual

from models3d.geometry.brep.step.file import Entity, choices_of, values_of

FACES = (StepShape.StepShape_Face, StepVisual.StepVisual_TessellatedFace, StepGeom.StepGeom_BoundedSurface)
SOLIDS = (StepShape.StepShape_SolidModel, StepVisual.StepVisual_TessellatedSolid)
_TESSELLATED = (StepVisual.StepVisual_TessellatedSolid, StepVisual.StepVisual_TessellatedShell)
_BODIES = (
    *SOLIDS,
    *_TESSELLATED,
    StepShape.StepShape_ShellBasedSurfaceModel,
    StepShape.StepShape_FaceBasedSurfaceModel,
)
_WIRES = (
    StepGeom.StepGeom_Curve,
    StepGeom.StepGeom_Point,
    StepShape.StepShape_EdgeBasedWireframeModel,
    StepVisual.StepVisual_TessellatedWire,
)


def pieces_of(entity: Entity) -> list[Entity]:
    """One level down: the shells of a body, the faces of a shell, the elements of a set."""
    if isinstance(entity, StepShape.StepShape_ManifoldSolidBrep):
        voids = values_of(entity.Voids()) if isinstance(entity, StepShape.StepShape_BrepWithVoids) else []
        return [entity.Outer(), *voids]
    if isinstance(entity, StepShape.StepShape_ConnectedFaceSet):
        return values_of(entity.CfsFaces())
    if isinstance(entity, StepShape.StepShape_ShellBasedSurfaceModel):
        return choices_of(entity.SbsmBoundary())
    if isinstance(entity, StepShape.StepShape_FaceBasedSurfaceModel):
        return values_of(entity.FbsmFaces())
    if isinstance(entity, StepShape.StepShape_GeometricSet):
        return choices_of(entity.Elements())
    return values_of(entity.Items()) if isinstance(entity, _TESSELLATED) else []


def is_body(item: Entity) -> bool:
    return isinstance(item, _BODIES)


def has_faces(item: Entity) -> bool:
    return is_body(item) or any(isinstance(piece, FACES) for piece in _elements(item))


def has_wires(item: Entity) -> bool:
    return any(isinstance(piece, _WIRES) for piece in _elements(item))


def is_tessellated_copy(item: Entity, items: Collection[Entity]) -> bool:
    """AP242 may hold a body twice, exact and tessellated, with a link from one to the other."""
    if isinstance(item, StepVisual.StepVisual_TessellatedSolid):
        return bool(item.HasGeometricLink()) and item.GeometricLink() in items
    if isinstance(item, StepVisual.StepVisual_TessellatedShell) and item.HasTopologicalLink():
        return any(item.TopologicalLink() in pieces_of(other) for other in items)
    return False


def corner_of(entity: Entity) -> Entity:
    """A Cartesian point on the boundary of a face or a body, or None."""
    if isinstance(entity, StepGeom.StepGeom_CartesianPoint):
        return entity
    if isinstance(entity, StepShape.StepShape_Face):
        below = [bound.Bound() for bound in values_of(entity.Bounds())]
    elif isinstance(entity, StepShape.StepShape_EdgeLoop):
        below = [edge.EdgeStart() for edge in values_of(entity.EdgeList())]
    elif isinstance(entity, StepShape.StepShape_PolyLoop):
        below = values_of(entity.Polygon())
    elif isinstance(entity, StepShape.StepShape_VertexLoop):
        below = [entity.LoopVertex()]
    elif isinstance(entity, StepShape.StepShape_VertexPoint):
        below = [entity.VertexGeometry()]
    else:
        below = pieces_of(entity)
    return next(filter(None, map(corner_of, below)), None)


def _elements(item: Entity) -> list[Entity]:
    return pieces_of(item) if isinstance(item, StepShape.StepShape_GeometricSet) else [item]
