"""The sizes of one thing, or what lies between two."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from meshcue.contract import rounding
from meshcue.contract.message import Point
from meshcue.contract.operations.measure import MeasureAnswer, Measured
from meshcue.contract.shapes.things import ELEMENT_NUMBERS, ElementKind
from models3d.tasks.views import View

if TYPE_CHECKING:
    from models3d.geometry.anchors import Anchor
    from models3d.geometry.measuring.separation import Span
    from models3d.geometry.measuring.things import Thing

_NOT_CLOSED = "A part is not a closed solid, so it has no inside: only the distance between the surfaces is known."
_UNBOUNDED = "They are not parallel and have no bounds, so only their angle means anything."
_TOO_FINE = "They touch as far as their triangles tell."


@dataclass(frozen=True)
class Reference:
    """A thing with its names looked up. A place is either `numbers` or a part, a triangle and weights."""

    kind: str
    """`point`, `part`, one of `AT_A_PLACE`, or an element's."""
    numbers: tuple[float, ...] = ()
    part_id: int | None = None
    face: int = 0
    barycentric: Point = (1 / 3, 1 / 3, 1 / 3)


def measure(view: View, first: Reference, second: Reference | None) -> MeasureAnswer:
    ours = _thing(view, first)
    fields = _between(view, ours, _thing(view, second)) if second else _alone(view, ours)
    return MeasureAnswer.model_validate({**view.framing, "a": _measured(view, ours), **fields})


def anchor_of(view: View, reference: Reference) -> "Anchor":
    from models3d.geometry.anchors import Anchor

    if reference.part_id is not None:
        return Anchor(reference.part_id - view.first_part_id, reference.face, reference.barycentric)
    x, y, z = reference.numbers
    return view.snap((x, y, z))


def _thing(view: View, reference: Reference) -> "Thing":
    from models3d.geometry.features.parts import feature_at
    from models3d.geometry.measuring import things
    from models3d.geometry.measuring.elements import primitive_of

    if reference.kind == "point":
        return things.point_thing(reference.numbers)
    if reference.kind in ELEMENT_NUMBERS:
        return things.element_thing(primitive_of(cast(ElementKind, reference.kind), reference.numbers))
    scene, anchor = view.scene(), anchor_of(view, reference)
    match reference.kind:
        case "part":
            return things.part_thing(scene, anchor.part)
        case "feature" if feature_at(scene, anchor.part, anchor.face).is_bounded:
            return things.feature_thing(scene, anchor)
        case "feature" | "surface":
            return things.surface_thing(scene, anchor, reference.numbers or None)
    return things.edge_thing(scene, anchor, tangent=reference.kind == "chain")


def _alone(view: View, thing: "Thing") -> dict[str, Any]:
    from models3d.geometry.measuring.dimensions import dimensions_of
    from models3d.geometry.measuring.things import feature_thing

    sizes = dimensions_of(view.scene(), thing)
    fields: dict[str, Any] = {name: rounding.significant(size) for name, size in sizes.items()}
    if thing.kind == "surface" and thing.anchor:
        feature = _measured(view, feature_thing(view.scene(), thing.anchor))
        fields["a"] = _measured(view, thing).model_copy(update={"text": f"on {feature.text}", "id": feature.id})
    elif thing.kind == "point":
        fields["note"] = "A free point has no size. Add `b`, or put `surface:`, `edge:` or `feature:` before it."
    elif thing.kind == "part" and "volume" not in sizes:
        fields["note"] = "The part is not a closed solid, so it has no volume."
    return fields | {"exact": thing.exact}


def _between(view: View, first: "Thing", second: "Thing") -> dict[str, Any]:
    from models3d.geometry.measuring.relations import between

    relation = between(first, second)
    fields = {"b": _measured(view, second), "exact": relation.exact, "note": None if relation.least else _UNBOUNDED}
    if relation.angle is not None:
        fields["angle"] = rounding.significant(round(relation.angle, 6))
    if overlap := relation.overlap:
        fields |= {
            "contact": overlap.contact,
            "overlap_volume": overlap.volume and rounding.significant(overlap.volume),
        }
        if overlap.contact == "unknown":
            fields["note"] = _NOT_CLOSED
        elif overlap.contact == "touching" and first.exact and second.exact and not overlap.exact:
            fields["note"] = _TOO_FINE
    return fields | _span(view, "", relation.least) | _span(view, "center_", relation.centers)


def _span(view: View, prefix: str, span: "Span | None") -> dict[str, Any]:
    if span is None:
        return {}
    return {
        f"{prefix}distance": view.length(span.length),
        f"{prefix}delta": tuple(
            map(rounding.significant, rounding.coordinates(span.end - span.start, span.length * 100))
        ),
        f"{prefix}points": (view.rounded(span.start), view.rounded(span.end)),
    }


def _measured(view: View, thing: "Thing") -> Measured:
    from models3d.geometry.features.describing import describe
    from models3d.geometry.measuring.ideals import centre_of
    from models3d.geometry.primitives import KINDS, Circle, Line, Plane

    fields: dict[str, Any] = {"kind": thing.kind}
    if thing.part is not None:
        fields |= {"part": view.name_of(view.scene(), thing.part), "part_id": view.first_part_id + thing.part}
    if thing.core:
        fields["point" if thing.is_point else "center"] = view.rounded(centre_of(thing.core))
    if isinstance(thing.direction, Line):
        fields["axis"] = rounding.direction(thing.direction.axis)
    if (normal := thing.direction.normal if isinstance(thing.direction, Plane) else thing.normal) is not None:
        fields["normal"] = rounding.direction(normal)
    if thing.feature:
        described = describe(thing.feature, view.first_part_id)
        fields |= {"text": described.text, "id": described.id}
    elif edge := thing.edge:
        is_round = isinstance(edge.curve, Circle)
        fields["text"] = ("circle" if edge.closed else "arc") if is_round else "line" if edge.curve else "curve"
        fields["point"] = view.rounded(edge.midpoint)
        fields["ends"] = None if edge.closed else (view.rounded(edge.points[0]), view.rounded(edge.points[-1]))
    elif thing.kind == "element" and thing.shape:
        fields["text"] = KINDS[type(thing.shape)]
    return Measured.model_validate(fields)
