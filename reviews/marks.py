"""Making, changing and describing marks."""

from collections.abc import Iterable

from django.db.models import Max

from meshcue.contract import marks as contract
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import number_of
from reviews import drills, events, versions
from reviews.access import Caller
from reviews.models import Mark, Project, Version, VersionFile
from reviews.places import SurfaceAnchor


def create(caller: Caller, project: Project, version: Version, kind: str, note: str, anchor: SurfaceAnchor) -> Mark:
    # Submitted marks are never deleted, so counting on from the highest label never gives one of theirs again.
    highest = project.marks.aggregate(highest=Max("number", default=0))["highest"]
    mark = Mark.objects.create(
        project=project,
        number=highest + 1,
        version=version,
        kind=kind,
        note=note,
        anchors=[anchor.wire()],
        state=Mark.State.UNSENT if caller.person else Mark.State.OPEN,
        author=caller.person,
        author_key=caller.key,
        author_name=caller.name_in(project),
    )
    _record(caller, project, mark)
    return mark


def own_unsent(caller: Caller, project: Project, label: str) -> Mark:
    mark = project.marks.select_related("version").filter(number=number_of(label)).first()
    if mark is None or (mark.state == Mark.State.UNSENT and mark.author_key != caller.key):
        raise MeshCueError(Code.NOT_FOUND, f"There is no mark {label}.", "`marks` lists them.")
    if mark.author_key != caller.key:
        raise MeshCueError(Code.FORBIDDEN, f"Mark {label} is {mark.author_name}'s.", "Make a mark of your own.")
    if mark.state != Mark.State.UNSENT:
        raise MeshCueError(Code.CONFLICT, f"Mark {label} has been sent, so it stays as it is.", "Make a new mark.")
    return mark


def edit(caller: Caller, project: Project, mark: Mark, note: str | None, anchor: SurfaceAnchor | None) -> None:
    if note is not None:
        mark.note = note
    if anchor:
        mark.anchors = [anchor.wire()]
    mark.save(update_fields=("note", "anchors"))
    _record(caller, project, mark)


def delete(caller: Caller, project: Project, mark: Mark) -> None:
    mark.delete()
    _record(caller, project, mark)


def _record(caller: Caller, project: Project, mark: Mark) -> None:
    private = mark.state == Mark.State.UNSENT
    events.record(project, "marked", caller, private=private, version=mark.version.name, mark=mark.label)


def describe(mark: Mark, *, geometry: bool = False) -> contract.Mark:
    fields = {
        "label": mark.label,
        "kind": mark.kind,
        "author": mark.author_name,
        "by_agent": mark.author_id is None or None,
        "note": mark.note or None,
        "state": mark.state,
        "version": mark.version.name,
    }
    described = with_hint(
        contract.Mark.model_validate(mark.anchors[0] | fields), mark.version.files.select_related("artifact")
    )
    return described if geometry else without_geometry(described)


def with_hint(mark: contract.Mark, files: Iterable[VersionFile]) -> contract.Mark:
    """By the units that its file has now."""
    if not (mark.feature and mark.feature.kind == "hole"):
        return mark
    units = versions.file_with_part(list(files), mark.part_id).units
    return mark.model_copy(update={"feature": drills.with_hint(mark.feature, units)})


def without_geometry(mark: contract.Mark) -> contract.Mark:
    return mark.model_copy(update={"triangle": None})
