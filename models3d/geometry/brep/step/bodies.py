"""The bodies of STEP products, built by OCCT from their shape representations."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np
from OCP.StepShape import StepShape_GeometricallyBoundedSurfaceShapeRepresentation, StepShape_ManifoldSolidBrep
from OCP.TopAbs import TopAbs_FACE, TopAbs_SOLID
from OCP.TopoDS import TopoDS_Shape

from models3d.geometry.brep.assembly import Body, Color, Product
from models3d.geometry.brep.names import useful_name
from models3d.geometry.brep.shapes import ShapeKey, compound_of, face_keys, holds
from models3d.geometry.brep.step.file import Entity, StepFile, text_of
from models3d.geometry.brep.step.placements import Placements, coordinates_of
from models3d.geometry.brep.step.structure import Component
from models3d.geometry.brep.step.topology import (
    FACES,
    SOLIDS,
    corner_of,
    has_faces,
    has_wires,
    is_tessellated_copy,
    pieces_of,
)


class Bodies:
    def __init__(
        self, file: StepFile, components: Iterable[Component], placements: Placements, colors: dict[Entity, Color]
    ) -> None:
        self._file = file
        self._placements = placements
        self._colors = colors
        self._solids: dict[Entity, Body] = {}
        self._face_colors: dict[ShapeKey, Color] = {}
        by_representation = defaultdict(list)
        for component in components:
            for item, holder in _drawn(component).items():
                by_representation[holder].append(item)
        file.build(by_representation)

    def product_of(self, component: Component) -> Product:
        """With its own geometry, and no instances yet."""
        product = Product(component.name, has_wires=_has_own_wires(component))
        surfaces = []
        for item, holder in _drawn(component).items():
            shape = self._file.shape_of(item)
            color = self._colors.get(item) or self._colors.get(holder)
            name = useful_name(text_of(item.Name()))
            lost = list(self._survey_faces(item, color))
            if shape is None or not holds(shape, TopAbs_FACE):
                lost = lost or [item]
            elif isinstance(item, SOLIDS) or holds(shape, TopAbs_SOLID):
                # A tessellated solid's faces share no edges.
                body = Body(shape, name, color, self._face_colors, isinstance(item, StepShape_ManifoldSolidBrep))
                product.bodies.append(self._solids.setdefault(item, body))
            else:
                surfaces.append((shape, name, color))
            for entity in lost:
                corner = corner_of(entity) or corner_of(item)
                point = np.array(coordinates_of(corner)) if corner else np.zeros(3)
                product.gaps.append(point * self._placements.millimetres(holder))
        if len(surfaces) == 1:
            product.bodies.append(self._body(*surfaces[0]))
        elif surfaces:
            product.bodies.append(self._body(compound_of(shape for shape, _, _ in surfaces), "", None))
        return product

    def _survey_faces(self, entity: Entity, color: Color | None) -> Iterator[Entity]:
        """Gives each built face the nearest colour above it, and yields the faces that were not built."""
        color = self._colors.get(entity, color)
        if not isinstance(entity, FACES):
            for piece in pieces_of(entity):
                yield from self._survey_faces(piece, color)
        elif (built := self._file.shape_of(entity)) is None or not holds(built, TopAbs_FACE):
            yield entity
        elif color:
            # Healing may have split the face.
            self._face_colors.update(dict.fromkeys(face_keys(built), color))

    def _body(self, shape: TopoDS_Shape, name: str, color: Color | None) -> Body:
        return Body(shape, name, color, self._face_colors)


def _has_own_wires(component: Component) -> bool:
    """Curves in a representation that is meant for surfaces are datum axes and the like, unless there is no more."""
    alone = not component.uses and not any(map(has_faces, component.items))
    return any(
        has_wires(item) and (alone or not isinstance(holder, StepShape_GeometricallyBoundedSurfaceShapeRepresentation))
        for item, holder in component.items.items()
    )


def _drawn(component: Component) -> dict[Entity, Entity]:
    items = component.items
    return {item: holder for item, holder in items.items() if has_faces(item) and not is_tessellated_copy(item, items)}
