"""Measuring for a mark."""

from dataclasses import replace
from functools import partial

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.anchors import MeasureAnchor, SurfaceAnchor, ThingAnchor
from meshcue.contract.feedback.pointing import PointingInput
from models3d import pools
from models3d.tasks import measure_marks
from models3d.tasks.measuring import Reference
from reviews.feedback import places
from reviews.people.callers import Caller
from reviews.shapes import things
from reviews.shapes.scopes import Scope


def measure(caller: Caller, scope: Scope, request: PointingInput) -> MeasureAnchor:
    references = [things.look_up(caller, scope, text) for text in (request.a, request.b) if text]
    if references[1:] == references[:1]:
        raise MeshCueError(Code.INVALID_INPUT, "`a` and `b` are the same.", "Leave out `b` for its own sizes.")
    if len(references) == 1 and references[0].kind == "point":
        remedy = "Add `b`, or put `surface:`, `edge:` or `feature:` before it."
        raise MeshCueError(Code.INVALID_INPUT, "A free point has no size.", remedy)
    picks: list[Reference | None] = [None, None]
    for index, given in enumerate((request.picks or [])[: len(references)]):
        if given.has_place:
            picks[index] = pick = _reference(places.locate(scope.version, given, version_named=scope.version_named))
            if references[index].kind in ("edge", "chain"):
                references[index] = replace(pick, kind=references[index].kind)
    view = scope.view([each.part_id for each in (*references, *picks) if each and each.part_id is not None])
    fields, ties = pools.interactive.run(partial(measure_marks.measure, view, references, picks), about=view.key)
    tied = [
        ThingAnchor(
            sort=tie.sort,
            place=places.locate(scope.version, tie.place, version_named=True),
            element=reference.kind if tie.sort == "element" else None,
            numbers=reference.numbers if tie.sort in ("point", "element") else None,
        )
        for reference, tie in zip(references, ties, strict=True)
    ]
    return MeasureAnchor.model_validate(fields | {"things": tied})


def _reference(place: SurfaceAnchor) -> Reference:
    return Reference("surface", part_id=place.part_id, face=place.face, barycentric=place.barycentric)
