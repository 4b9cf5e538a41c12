"""From the text for a thing to a reference that a worker can measure."""

import re

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import number_of
from meshcue.contract.shapes import things
from meshcue.contract.shapes.features import split_id
from models3d.tasks.measuring import Reference
from reviews.feedback import carrying
from reviews.models import Mark
from reviews.people.callers import Caller
from reviews.shapes.scopes import Scope

_LISTED = 12


def look_up(caller: Caller, scope: Scope, text: str) -> Reference:
    wording = things.read(text)
    prefix, rest = wording.prefix, wording.rest
    if prefix in things.ELEMENT_NUMBERS or (len(wording.numbers) == 3 and prefix != "mark"):
        return Reference(prefix or "point", wording.numbers)
    if prefix == "part":
        return _part(rest, scope.part_ids(rest))
    if prefix != "mark" and re.fullmatch("[0-9]{1,9}:[0-9]{1,9}", rest):
        if not scope.version_named:
            cause = "A feature id needs `version`, because triangles differ between versions."
            raise MeshCueError(Code.INVALID_INPUT, cause, f"Add `version`, such as {scope.version.name}.")
        part_id, triangle = split_id(rest)
        return Reference(prefix or "feature", part_id=part_id, face=triangle)
    if prefix:
        return marked(caller, scope, rest, "surface" if prefix == "mark" else prefix)
    mark = _visible_mark(caller, scope, rest)
    try:
        part_ids = scope.part_ids(rest)
    except MeshCueError as error:
        if mark:
            return marked(caller, scope, rest)
        cause = f"{rest} is not a mark, a part, a feature id or a point (x,y,z)."
        raise MeshCueError(Code.NOT_FOUND, cause, error.problem.next) from None
    if mark and mark.label == rest:
        raise MeshCueError(Code.INVALID_INPUT, f"{rest} is a mark and a part.", f"Write mark:{rest} or part:{rest}.")
    return _part(rest, part_ids)


def marked(caller: Caller, scope: Scope, label: str, kind: str = "surface") -> Reference:
    mark = _visible_mark(caller, scope, label)
    if mark is None:
        raise MeshCueError(Code.NOT_FOUND, f"There is no mark {label}.", "`marks` lists them. Or give a point: x,y,z.")
    anchors = carrying.anchors_on(mark, scope.version)
    if anchors is None:
        cause = f"Mark {mark.label} has no place on {scope.version.name}."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Set `version` to {mark.version.name}, or give a point.")
    anchor = anchors[0]
    return Reference(kind, part_id=anchor["part_id"], face=anchor["face"], barycentric=tuple(anchor["barycentric"]))


def _visible_mark(caller: Caller, scope: Scope, label: str) -> Mark | None:
    if not re.fullmatch("[A-Za-z]{1,6}", label):
        return None
    mark = Mark.objects.filter(project_id=scope.version.project_id, number=number_of(label)).first()
    return mark if mark and (mark.state != Mark.State.UNSENT or mark.author_key == caller.key) else None


def _part(name: str, part_ids: list[int]) -> Reference:
    if len(part_ids) > 1:
        some = ", ".join(map(str, part_ids[:_LISTED])) + " ..." * (len(part_ids) > _LISTED)
        raise MeshCueError(Code.INVALID_INPUT, f"{len(part_ids):,} parts are named {name}.", f"Give an id: {some}.")
    return Reference("part", part_id=part_ids[0])
