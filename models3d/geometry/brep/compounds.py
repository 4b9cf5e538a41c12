"""A tree of OCCT compounds as an assembly, for the formats that have no products: IGES and BREP."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

from OCP.TopAbs import TopAbs_COMPOUND, TopAbs_COMPSOLID, TopAbs_FACE, TopAbs_SHELL, TopAbs_SOLID
from OCP.TopLoc import TopLoc_Location
from OCP.TopoDS import TopoDS_Shape

from models3d.geometry.brep.assembly import Body, Color, Instance, Product, count_placed
from models3d.geometry.brep.shapes import ShapeKey, children_of, compound_of, matrix_of
from models3d.geometry.refusals import check_parts

_HOLDERS = (TopAbs_COMPOUND, TopAbs_COMPSOLID)


@dataclass(frozen=True)
class Labels:
    names: dict[ShapeKey, str] = field(default_factory=dict)
    colors: dict[ShapeKey, Color] = field(default_factory=dict)


Join = Callable[[list[TopoDS_Shape], Labels], list[Body]]
"""Makes bodies of a compound's loose faces and shells."""


def as_one_body(surfaces: list[TopoDS_Shape], labels: Labels) -> list[Body]:
    return [Body(compound_of(surfaces), face_colors=labels.colors)]


def assembly_of(shape: TopoDS_Shape, labels: Labels, join: Join = as_one_body) -> Product:
    root = compound_of([shape])
    check_parts(count_placed(ShapeKey(root), _unplaced_children, lambda key: key.shape.ShapeType() == TopAbs_SOLID))
    products: dict[tuple[ShapeKey, object], Product] = {}

    def product_of(unplaced: TopoDS_Shape, inherited: Color | None) -> Product:
        key = ShapeKey(unplaced)
        color = labels.colors.get(key, inherited)
        variant = key, (unplaced.Orientation(), color)
        if variant not in products:
            products[variant] = product = Product(labels.names.get(key, ""))
            if unplaced.ShapeType() == TopAbs_SOLID:
                product.bodies.append(Body(unplaced, color=color, face_colors=labels.colors, is_solid=True))
            else:
                fill(product, unplaced, color)
        return products[variant]

    def fill(product: Product, holder: TopoDS_Shape, color: Color | None) -> None:
        surfaces = []
        for child in children_of(holder):
            if child.ShapeType() in (TopAbs_FACE, TopAbs_SHELL):
                surfaces.append(child)
            elif child.ShapeType() in (*_HOLDERS, TopAbs_SOLID):
                key = ShapeKey(child)
                below = product_of(child.Located(TopLoc_Location()), labels.colors.get(key, color))
                product.instances.append(Instance(below, matrix_of(child.Location()), labels.names.get(key, "")))
            else:
                product.has_wires = True
        for body in join(surfaces, labels) if surfaces else []:
            product.bodies.append(replace(body, color=body.color or color))

    return product_of(root, None)


def _unplaced_children(key: ShapeKey) -> Iterator[ShapeKey]:
    if key.shape.ShapeType() in _HOLDERS:
        for child in children_of(key.shape):
            yield ShapeKey(child.Located(TopLoc_Location()))
