"""Making, changing and describing marks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from pydantic_core import to_json

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback import marks as contract
from meshcue.contract.feedback.requirements import RequirementInput
from meshcue.contract.names import number_of
from meshcue.contract.operations.edit_mark import EditMarkInput
from meshcue.contract.operations.mark import MarkInput
from models3d.compiled import Compiled
from models3d.tasks.sides import Anchors
from reviews.activity import events, presence
from reviews.feedback import abridging, requirements
from reviews.feedback.attachments import Attachment
from reviews.models import Mark, Project, Version, VersionFile
from reviews.people import trust
from reviews.people.access import require_person
from reviews.people.callers import Caller
from reviews.projects import versions
from reviews.shapes import drills
from reviews.sources import drafts

_RECENT_EVENTS = 200
# A larger draft, such as a painted region, would queue in front of a socket's other messages.
_HINT_BYTES = 16_384
_UNSENT = Mark.objects.filter(state=Mark.State.UNSENT)
_highest = Compiled(lambda project: Mark.objects.filter(project=project).reverse().values_list("number", flat=True)[:1])
_own_unsent = Compiled(lambda project, version, key: _UNSENT.filter(project=project, version=version, author_key=key))
_an_unsent = Compiled(
    lambda project, key: _UNSENT.filter(project=project, author_key=key).order_by().values_list("pk")[:1]
)


@dataclass(frozen=True)
class Prepared:
    """What was worked out before the transaction. None leaves an edited mark's as it is."""

    anchors: Anchors | None
    attachment: Attachment | None = None


def create(caller: Caller, project: Project, version: Version, request: MarkInput, prepared: Prepared) -> Mark:
    if request.supersedes:
        require_person(caller)
    anchors = prepared.anchors
    assert anchors
    mark = Mark.objects.create(
        project=project,
        number=_next_number(caller, project),
        version=version,
        kind=request.kind,
        note=request.note,
        anchors=anchors,
        view=request.view and request.view.wire(),
        attachment=prepared.attachment and prepared.attachment.wire(),
        topic="" if caller.person else request.topic or "note",
        requirement=_stated(caller, request.requirement, anchors, version),
        supersedes=sent(project, request.supersedes) if request.supersedes else None,
        state=Mark.State.UNSENT if caller.person else Mark.State.OPEN,
        author=caller.person,
        author_key=caller.key,
        author_name=caller.name_in(project),
    )
    _record(caller, project, mark)
    return mark


def _next_number(caller: Caller, project: Project) -> int:
    # Submitted marks are never deleted, so counting on from the highest label never gives one of theirs again.
    taken: list[int] = [_highest.first(project) or 0]
    # Another page of theirs may still have a deleted mark open, and its next edit must not land on a new one.
    if caller.person and sum(here.caller == caller.key for here in presence.in_project(project)) > 1:
        own = project.events.filter(kind="marked", private_to=caller.key).reverse()
        taken += [number_of(details["mark"]) for details in own.values_list("details", flat=True)[:_RECENT_EVENTS]]
    return max(taken) + 1


def _stated(
    caller: Caller, given: RequirementInput | None, anchors: Anchors, version: Version
) -> requirements.Stated | None:
    if given is None:
        return None
    return requirements.state(given, anchors, units_at(anchors, versions.files_of(version)), proposed=not caller.person)


def units_at(anchors: Anchors, files: Sequence[VersionFile]) -> str:
    return versions.file_with_part(files, anchors[0]["part_id"]).units


def sent(project: Project, label: str) -> Mark:
    found = project.marks.exclude(state=Mark.State.UNSENT).select_related("version")
    if mark := found.filter(number=number_of(label)).first():
        return mark
    labels = ", ".join(mark.label for mark in found[:50]) or "none yet"
    raise MeshCueError(Code.NOT_FOUND, f"There is no sent mark {label}.", f"The sent marks are: {labels}.")


def own_unsent(caller: Caller, project: Project, label: str) -> Mark:
    mark = project.marks.select_related("version").filter(number=number_of(label)).first()
    if mark is None or (mark.state == Mark.State.UNSENT and mark.author_key != caller.key):
        raise MeshCueError(Code.NOT_FOUND, f"There is no mark {label}.", "`marks` lists them.")
    if mark.author_key != caller.key:
        raise MeshCueError(Code.FORBIDDEN, f"Mark {label} is {mark.author_name}'s.", "Make a mark of your own.")
    if mark.state != Mark.State.UNSENT:
        raise MeshCueError(Code.CONFLICT, f"Mark {label} has been sent, so it stays as it is.", "Make a new mark.")
    return mark


def all_own_unsent(caller: Caller, version: Version) -> list[Mark]:
    return _own_unsent(version.project_id, version, caller.key)


def others_unsent(caller: Caller, version: Version) -> QuerySet[Mark]:
    if not trust.is_trusted(require_person(caller)):
        return version.marks.none()
    return version.marks.filter(state=Mark.State.UNSENT).exclude(author_key=caller.key)


def has_unsent(caller: Caller, project: Project) -> bool:
    return bool(_an_unsent(project, caller.key))


def _merged_note(mark: Mark, note: str, earlier: str | None) -> str:
    """`earlier` is the text that `note` was written from."""
    if earlier in (None, mark.note) or note == mark.note:
        return note
    if note == earlier or note in mark.note.split("\n\n"):
        return mark.note
    both = "\n\n".join(filter(None, [mark.note, note]))
    if len(both) > limits.NOTE_CHARACTERS:
        cause = f"The note of mark {mark.label} was changed elsewhere, and the two texts are too long to keep both."
        raise MeshCueError(Code.CONFLICT, cause, "Read the note as it is now, then edit it again.")
    return both


def edit(caller: Caller, project: Project, mark: Mark, request: EditMarkInput, prepared: Prepared) -> None:
    if request.note is not None:
        mark.note = _merged_note(mark, request.note, request.earlier_note)
    if anchors := prepared.anchors:
        mark.anchors, mark.kind = anchors, anchors[1]["type"] if anchors[1:] else "pin"
    if request.view:
        mark.view = request.view.wire()
    if prepared.attachment or request.remove_attachment:
        mark.attachment = prepared.attachment and prepared.attachment.wire()
    if request.supersedes or request.remove_supersedes:
        mark.supersedes = sent(project, request.supersedes) if request.supersedes else None
    if request.requirement or request.remove_requirement:
        mark.requirement = _stated(caller, request.requirement, mark.anchors, mark.version)
    mark.save()
    _record(caller, project, mark)


def delete(caller: Caller, project: Project, mark: Mark) -> None:
    mark.delete()
    _record(caller, project, mark)


def _record(caller: Caller, project: Project, mark: Mark) -> None:
    if mark.state != Mark.State.UNSENT:
        events.record(project, "marked", caller, version=mark.version.name, mark=mark.label)
        return
    is_small = len(to_json(mark.anchors)) < _HINT_BYTES
    is_sent_along = mark.pk and is_small and not drafts.private_to(project, mark.version.name)
    shown = describe(mark, geometry=True) if is_sent_along else None
    events.record_draft(project, caller, mark.version.name, mark.label, shown)


def record_of(mark: Mark) -> dict[str, Any]:
    """What does not depend on the version that it is looked at on."""
    return {
        "label": mark.label,
        "kind": mark.kind,
        "author": mark.author_name,
        "by_agent": mark.author_id is None or None,
        "note": mark.note or None,
        "state": mark.state,
        "version": mark.version.name,
        "topic": mark.topic or None,
        "supersedes": mark.supersedes.label if mark.supersedes else None,
    }


def describe(
    mark: Mark, *, anchors: Anchors | None = None, files: Sequence[VersionFile] = (), geometry: bool = False
) -> contract.Mark:
    """Where it was made, unless `anchors` and `files` give its place on another version."""
    files = files or versions.files_of(mark.version)
    fields = _fields_of(anchors or mark.anchors) | record_of(mark) | {"view": mark.view}
    if mark.requirement and anchors is None:
        units = units_at(mark.anchors, files)
        fields["requirement"] = requirements.judge(mark.requirement, mark.anchors, None, units, units)
    described = with_hint(contract.Mark.model_validate(fields), files)
    return described if geometry else abridging.abridged(described)


def _fields_of(anchors: Anchors) -> dict[str, Any]:
    place, extent = anchors[0], anchors[-1]
    fields = {"bounds": extent["bounds"]} if extent["type"] == "part" else {extent["type"]: extent}
    # The place of these only holds the label, so what lies under it would mislead.
    if extent["type"] in ("part", "measure") or extent.get("section"):
        fields |= {"feature": None, "thickness": None}
    return place | fields


def with_hint(mark: contract.Mark, files: Iterable[VersionFile]) -> contract.Mark:
    """By the units that its file has now."""
    if not (mark.feature and mark.feature.kind == "hole"):
        return mark
    units = versions.file_with_part(list(files), mark.part_id).units
    return mark.model_copy(update={"feature": drills.with_hint(mark.feature, units)})
