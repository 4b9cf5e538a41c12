"""A measurement as a mark keeps it: its values, and what each of its things is tied to."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from meshcue.contract.feedback.extents import Sort
from meshcue.contract.feedback.marks import PlaceInput
from meshcue.contract.message import Point
from meshcue.contract.shapes.things import ELEMENT_NUMBERS
from models3d.tasks import measuring, pointing
from models3d.tasks.measuring import Reference
from models3d.tasks.views import View

# Of the model's size. A point that is this near to a vertex, a midpoint, a centre or the surface is that place.
_SAME = 1e-6


@dataclass(frozen=True)
class Tie:
    sort: Sort
    place: PlaceInput
    outline: list[Point] | None = None


def measure(
    view: View, references: Sequence[Reference], picks: Sequence[Reference | None]
) -> tuple[dict[str, Any], list[Tie]]:
    """The fields of a MeasureAnchor but for `things`, and the ties that those are made from."""
    answer = measuring.measure(view, references[0], references[1] if references[1:] else None)
    nearest = answer.points or (None, None)
    ties = [_tie(view, *each) for each in zip(references, picks, nearest, strict=False)]
    fields = answer.wire()
    for name, tie in zip("ab", ties, strict=False):
        fields[name] |= {"sort": tie.sort, "outline": tie.outline}
    fields["exact"] = answer.exact and all(_is_exact(view, tie) for tie in ties)
    if answer.points and not fields["exact"]:
        ends = answer.points, answer.points[::-1]
        fields["uncertainty"] = sum(_faceting(view, tie, span) for tie, span in zip(ties, ends, strict=True))
    return fields, ties


def _is_exact(view: View, tie: Tie) -> bool:
    """A corner or a centre is given as numbers, and is still only as good as the part that it was read from."""
    from models3d.geometry.measuring.things import part_thing

    assert tie.place.part_id is not None
    return tie.sort == "point" or part_thing(view.scene(), tie.place.part_id - view.first_part_id).exact


def _faceting(view: View, tie: Tie, span: tuple[Point, Point]) -> float:
    from models3d.geometry.faceting import error_at, gap_error

    place = tie.place
    assert place.face is not None and place.barycentric  # noqa: PT018
    anchor = measuring.anchor_of(view, Reference("surface", (), place.part_id, place.face, place.barycentric))
    if tie.sort == "surface":
        return error_at(view.scene(), anchor.part, anchor.face)[0]
    if tie.sort in ("feature", "part") or len(tie.outline or ()) > 2:
        return gap_error(view.scene(), anchor, span, of_feature=tie.sort == "feature")
    return 0


def _tie(view: View, reference: Reference, pick: Reference | None, realised: Point | None) -> Tie:
    from models3d.geometry.anchors import place_of
    from models3d.geometry.edges import edge_at
    from models3d.geometry.nearest import nearest_anchor
    from models3d.geometry.pointing import snapping

    scene, kind = view.scene(), reference.kind
    if kind == "part" and realised and reference.part_id is not None:
        anchor = view.snap(realised, [reference.part_id - view.first_part_id])
    elif kind == "point" or kind in ELEMENT_NUMBERS:
        anchor = measuring.anchor_of(view, pick) if pick else nearest_anchor(scene, reference.numbers[:3])[0]
    else:
        anchor = measuring.anchor_of(view, reference)
    place, there = pointing.place_input(anchor, view.first_part_id), place_of(scene, anchor).point
    match kind:
        case "edge" | "chain":
            edge = edge_at(scene, anchor.part, there, tangent=kind == "chain")
            return Tie(kind, place, pointing.edge_anchor(edge).outline)
        case "surface" | "feature" | "part":
            return Tie(kind, place)
        case "point":
            slack = _SAME * math.dist(*view.bounds)
            beside = snapping.edge_if_any(scene, anchor.part, there)
            if beside and (landmark := snapping.landmark_near(beside, reference.numbers, slack)):
                return Tie(landmark[0], place)
            return Tie("surface" if math.dist(there, reference.numbers) <= slack else "point", place)
    return Tie("element", place)
