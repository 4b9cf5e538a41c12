"""A project's numbered history. An event commits in the transaction of the change that it tells of."""

from collections.abc import Hashable

from django.db.models import F
from django.utils import timezone

from meshcue.contract.feedback.marks import Mark
from meshcue.contract.socket import EventKind, SocketDrafts, SocketEvent
from models3d.compiled import Compiled
from reviews.activity import hints
from reviews.models import Event, Project
from reviews.people.callers import Caller
from reviews.webhooks import outbox

SYSTEM = "MeshCue"
_last_event = Compiled(lambda project: Project.objects.filter(pk=project).values_list("last_event", flat=True))
_after = Compiled(lambda project, number: Event.objects.filter(project=project, number__gt=number))
_newest = Event.objects.filter(private_to="").order_by("-number").values_list("number", "created")
_latest_public = Compiled(lambda project, ignored: _newest.filter(project=project).exclude(kind=ignored)[:1])


def record(
    project: Project, kind: EventKind, caller: Caller | None, *, private: bool = False, **details: str | int
) -> None:
    _announce(_store(project, kind, caller, private, details))


def record_draft(project: Project, caller: Caller, version: str, label: str, mark: Mark | None) -> None:
    """A change to an unsent mark. Other people's pages get `mark` with the hint, which is not stored."""
    event = _store(project, "marked", caller, True, {"version": version, "mark": label})
    _announce(event, drafts=SocketDrafts(version=version, mark=mark).wire() if mark else None)


def _announce(event: Event, **carried: object) -> None:
    hints.send_on_commit(hints.project_group(event.project_id), as_hint(event) | carried)


def _store(
    project: Project, kind: EventKind, caller: Caller | None, private: bool, details: dict[str, str | int]
) -> Event:
    # The update holds the project's row until commit, so events commit in the order of their numbers.
    row = Project.objects.filter(pk=project.pk)
    row.update(last_event=F("last_event") + 1, changed=F("changed") if private else timezone.now())
    project.last_event = _last_event(project)[0]
    # An agent picks its own name, so the record also keeps whose token it was.
    if caller and not caller.person:
        details["signed"] = caller.signature_in(project)
    event = Event.objects.create(
        project=project,
        number=project.last_event,
        kind=kind,
        actor=caller.name_in(project) if caller else SYSTEM,
        private_to=caller.key if caller and private else "",
        details=details,
    )
    outbox.enqueue(event, caller)
    return event


def as_hint(event: Event) -> hints.Hint:
    fields = {"number": event.number, "kind": event.kind, "actor": event.actor, **event.details}
    fields["private"] = bool(event.private_to) or None
    return {"type": "hint.event", "event": SocketEvent.model_validate(fields).wire(), "private_to": event.private_to}


def after(project: Project, number: int) -> list[hints.Hint]:
    return [as_hint(event) for event in _after(project, number)]


def latest_public(project: Project, *, but: EventKind | None = None) -> Hashable:
    """It changes with everything that all members can see. Its time tells it from one of a restored database."""
    return _latest_public.first(project, but or "")
