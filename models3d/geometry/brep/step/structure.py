"""The product structure of a STEP file: what holds which geometry, and what is placed in what."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import numpy as np
from OCP import StepBasic, StepRepr, StepShape

from models3d.geometry.brep.names import useful_name
from models3d.geometry.brep.step.file import Entity, StepFile, text_of, values_of
from models3d.geometry.brep.step.placements import Placements
from models3d.geometry.brep.step.topology import has_faces, is_body
from models3d.geometry.refusals import malformed
from models3d.geometry.scene import Matrix

_IN_PLACE: Callable[[], Matrix] = partial(np.eye, 4)
_USAGE = StepRepr.StepRepr_NextAssemblyUsageOccurrence


@dataclass(eq=False)
class Component:
    """A product definition, or a representation that is placed without being one."""

    name: str = ""
    definition: Entity = None
    representations: list[Entity] = field(default_factory=list)
    items: dict[Entity, Entity] = field(default_factory=dict)
    """Its own geometry, each item with the representation that holds it."""
    uses: list["Use"] = field(default_factory=list)


@dataclass(frozen=True)
class Use:
    component: Component
    placement: Callable[[], Matrix] = _IN_PLACE
    """Worked out on demand, so that a file past the limits is refused first."""
    name: str = ""
    entities: tuple[Entity, ...] = ()
    """Those that a style may name to colour this one instance."""


class Structure:
    def __init__(self, file: StepFile, placements: Placements) -> None:
        self._file = file
        self._placements = placements
        self._products = {
            definition: Component(_product_name(definition), definition)
            for definition in file.all(StepBasic.StepBasic_ProductDefinition)
        }
        self._owners: dict[Entity, Component] = {}
        self._usage_shapes: dict[Entity, list[Entity]] = defaultdict(list)
        self._unnamed: list[Component] = []
        self._related: dict[Entity, list[Entity]] = defaultdict(list)
        self._read_shape_definitions()
        self._principal = set(self._owners)
        self._read_relationships()
        if not any(has_faces(item) for component in self.components() for item in component.items):
            # With no product tied to any geometry, the representations themselves are the model.
            for representation in file.all(StepShape.StepShape_ShapeRepresentation):
                if any(map(is_body, values_of(representation.Items()))):
                    self._owner_of(representation)

    def components(self) -> list[Component]:
        return [*self._products.values(), *self._unnamed]

    def _read_shape_definitions(self) -> None:
        for link in self._file.all(StepShape.StepShape_ShapeDefinitionRepresentation):
            described, representation = _described(link.Definition().Value()), link.UsedRepresentation()
            if representation is None:
                continue
            if described in self._products:
                self._products[described].representations.append(representation)
                self._owners.setdefault(representation, self._products[described])
            elif isinstance(described, _USAGE):
                self._usage_shapes[described].append(representation)
            elif isinstance(described, StepRepr.StepRepr_ShapeAspect):
                self._add_aspect(self._products.get(_described(described.OfShape())), representation)

    def _add_aspect(self, component: Component | None, representation: Entity) -> None:
        """Aspects are mostly datums and toleranced faces, but some exporters keep a product's other bodies there."""
        if component is not None:
            for item in filter(is_body, values_of(representation.Items())):
                component.items.setdefault(item, representation)

    def _read_relationships(self) -> None:
        placing = {
            _described(link.RepresentedProductRelation()): link.RepresentationRelation()
            for link in self._file.all(StepShape.StepShape_ContextDependentShapeRepresentation)
        }
        of_usages = set(placing.values())
        transformed = []
        for relationship in self._file.all(StepRepr.StepRepr_ShapeRepresentationRelationship):
            first, second = relationship.Rep1(), relationship.Rep2()
            if relationship in of_usages or first is None or second is None:
                continue
            if hasattr(relationship, "TransformationOperator"):
                transformed.append(relationship)
            else:
                self._related[first].append(second)
                self._related[second].append(first)
        for component in self._products.values():
            self._gather(component)
        for relationship in transformed:
            self._place_representation(relationship)
        self._place_usages(placing)

    def _gather(self, component: Component) -> None:
        """Geometry usually lies in a second representation, tied to the product's own by a plain relationship."""
        reached = set(component.representations)
        for representation in component.representations:
            self._owners.setdefault(representation, component)
            for other in self._related[representation]:
                if other not in reached and other not in self._principal:
                    reached.add(other)
                    component.representations.append(other)
            for item in values_of(representation.Items()):
                component.items.setdefault(item, representation)

    def _owner_of(self, representation: Entity) -> Component:
        if representation not in self._owners:
            component = Component(representations=[representation])
            self._unnamed.append(component)
            self._gather(component)
        return self._owners[representation]

    def _place_representation(self, relationship: Entity) -> None:
        child, parent = relationship.Rep1(), relationship.Rep2()
        backwards = child in self._owners and parent not in self._owners
        if backwards:
            child, parent = parent, child
        if parent in self._owners and self._owners.get(child) is not self._owners[parent]:
            use = Use(self._owner_of(child), partial(self._placement, relationship, backwards), "", (relationship,))
            self._owners[parent].uses.append(use)

    def _place_usages(self, placing: dict[Entity, Entity]) -> None:
        mapped = set()
        for component in self._products.values():
            mapped |= self._place_mapped_items(component)
        for usage in self._file.all(_USAGE):
            parent = self._products.get(usage.RelatingProductDefinition())
            child = self._products.get(usage.RelatedProductDefinition())
            if parent is None or child is None:
                raise malformed("Its assembly names a component that the file does not define.")
            name = useful_name(text_of(usage.Name()), text_of(usage.Description()))
            relationship = placing.get(usage)
            entities = (relationship, *self._usage_shapes.get(usage, ()))
            if relationship is not None and relationship.Rep1() is not None and relationship.Rep2() is not None:
                backwards = self._owners.get(relationship.Rep1()) is parent and parent is not child
                parent.uses.append(Use(child, partial(self._placement, relationship, backwards), name, entities))
                self._adopt(child, relationship.Rep2() if backwards else relationship.Rep1())
            elif (parent, child) not in mapped:
                parent.uses.append(Use(child, name=name, entities=entities))
        # The list grows while it is walked, as mapped items lead to further representations.
        for component in self._unnamed:
            self._place_mapped_items(component)

    def _adopt(self, component: Component, representation: Entity) -> None:
        """A component's geometry may be named only by the relationship that places it."""
        if not component.representations and representation not in self._owners:
            component.representations.append(representation)
            self._gather(component)

    def _place_mapped_items(self, parent: Component) -> set[tuple[Component, Component]]:
        placed = set()
        for item, holder in parent.items.items():
            if isinstance(item, StepRepr.StepRepr_MappedItem):
                source = item.MappingSource()
                if source is None or source.MappedRepresentation() is None:
                    raise malformed("Its assembly places a shape that the file does not define.")
                child = self._owner_of(source.MappedRepresentation())
                placement = partial(self._placements.of_mapped_item, item, holder)
                parent.uses.append(Use(child, placement, useful_name(text_of(item.Name())), (item,)))
                placed.add((parent, child))
        return placed

    def _placement(self, relationship: Entity, backwards: bool) -> Matrix:
        matrix = self._placements.of_relationship(relationship)
        return np.linalg.inv(matrix).astype(np.float64) if backwards else matrix


def _described(shape: Entity) -> Entity:
    """The product, usage or aspect whose shape this is."""
    return shape.Definition().Value() if isinstance(shape, StepRepr.StepRepr_PropertyDefinition) else None


def _product_name(definition: Entity) -> str:
    formation = definition.Formation()
    product = formation and formation.OfProduct()
    return useful_name(text_of(product.Name()), text_of(product.Id())) if product else ""
