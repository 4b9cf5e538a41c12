"""STEP's placements and length units, as matrices in millimetres."""

import math

import numpy as np
from OCP.STEPConstruct import STEPConstruct_UnitContext
from OCP.StepData import StepData_Factors
from OCP.StepGeom import StepGeom_Axis2Placement3d, StepGeom_CartesianTransformationOperator3d
from OCP.StepRepr import StepRepr_GlobalUnitAssignedContext, StepRepr_ItemDefinedTransformation

from models3d.geometry.brep.step.file import Entity, values_of
from models3d.geometry.refusals import malformed
from models3d.geometry.scene import Matrix

# Plain tuples: on three numbers numpy is ten times slower, and an assembly has 100,000 frames.
Vector = tuple[float, ...]
_X, _Y, _Z = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0)


class Placements:
    def __init__(self) -> None:
        self._units: dict[Entity, float] = {}
        self._items: dict[Entity, set[Entity]] = {}
        self._inverses: dict[tuple[Entity, Entity], Matrix] = {}

    def millimetres(self, representation: Entity) -> float:
        """The length of the representation's unit."""
        if representation not in self._units:
            context = representation.ContextOfItems()
            if hasattr(context, "GlobalUnitAssignedContext"):
                context = context.GlobalUnitAssignedContext()
            self._units[representation] = 1.0
            if isinstance(context, StepRepr_GlobalUnitAssignedContext):
                units = STEPConstruct_UnitContext()
                units.ComputeFactors(context, StepData_Factors())
                self._units[representation] = units.LengthFactor()
        return self._units[representation]

    def of_relationship(self, relationship: Entity) -> Matrix:
        """From the relationship's first representation into its second."""
        if not hasattr(relationship, "TransformationOperator"):
            return np.eye(4)
        first, second = relationship.Rep1(), relationship.Rep2()
        operator = relationship.TransformationOperator().Value()
        if not isinstance(operator, StepRepr_ItemDefinedTransformation):
            return self._frame(operator, second)
        origin, target = operator.TransformItem1(), operator.TransformItem2()
        # Some exporters list the two frames in the opposite order to their representations.
        if self._lists(first, target) and self._lists(second, origin) and not self._lists(first, origin):
            origin, target = target, origin
        return self._frame(target, second) @ self._inverse(origin, first)

    def of_mapped_item(self, item: Entity, holder: Entity) -> Matrix:
        source = item.MappingSource()
        origin = self._inverse(source.MappingOrigin(), source.MappedRepresentation())
        return self._frame(item.MappingTarget(), holder) @ origin

    def _lists(self, representation: Entity, item: Entity) -> bool:
        if representation not in self._items:
            self._items[representation] = set(values_of(representation.Items()))
        return item in self._items[representation]

    def _inverse(self, item: Entity, representation: Entity) -> Matrix:
        if (item, representation) not in self._inverses:
            self._inverses[item, representation] = np.linalg.inv(self._frame(item, representation)).astype(np.float64)
        return self._inverses[item, representation]

    def _frame(self, item: Entity, representation: Entity) -> Matrix:
        if isinstance(item, StepGeom_Axis2Placement3d):
            origin = item.Location()
            x, y, z = _axes(_direction(item.RefDirection(), _X), _direction(item.Axis(), _Z))
        elif isinstance(item, StepGeom_CartesianTransformationOperator3d):
            origin = item.LocalOrigin()
            x, y, z = _axes(_direction(item.Axis1(), _X), _direction(item.Axis3(), _Z))
            # The second axis only chooses the side: against the right-hand rule, the operator mirrors.
            side = -1 if _dot(y, _direction(item.Axis2(), y)) < 0 else 1
            scale = item.Scale() if item.HasScale() and item.Scale() > 0 else 1
            x, y, z = _scaled(x, scale), _scaled(y, scale * side), _scaled(z, scale)
        else:
            origin = None
        if origin is None:
            raise malformed("A component of its assembly has no valid placement.")
        position = _scaled(coordinates_of(origin), self.millimetres(representation))
        return np.array([*zip(x, y, z, position, strict=True), (0, 0, 0, 1)], np.float64)


def coordinates_of(point: Entity) -> Vector:
    return point.CoordinatesValue(1), point.CoordinatesValue(2), point.CoordinatesValue(3)


def _direction(direction: Entity, default: Vector) -> Vector:
    if direction is None or direction.NbDirectionRatios() != 3:
        return default
    ratio = direction.DirectionRatiosValue
    return _unit((ratio(1), ratio(2), ratio(3))) or default


def _axes(towards_x: Vector, z: Vector) -> tuple[Vector, Vector, Vector]:
    y = _unit(_cross(z, towards_x)) or _unit(_cross(z, _X)) or _cross(z, _Y)
    return _cross(y, z), y, z


def _unit(vector: Vector) -> Vector | None:
    length = math.hypot(*vector)
    return _scaled(vector, 1 / length) if length > 1e-12 else None


def _scaled(vector: Vector, factor: float) -> Vector:
    return vector[0] * factor, vector[1] * factor, vector[2] * factor


def _dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def _cross(a: Vector, b: Vector) -> Vector:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
