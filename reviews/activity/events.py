"""A project's numbered history. An event commits in the transaction of the change that it tells of."""

from django.db.models import F
from django.utils import timezone

from meshcue.contract.socket import EventKind, SocketEvent
from reviews.activity import hints
from reviews.models import Event, Project
from reviews.people.callers import Caller
from reviews.webhooks import outbox

SYSTEM = "MeshCue"


def record(
    project: Project, kind: EventKind, caller: Caller | None, *, private: bool = False, **details: str | int
) -> None:
    # The update holds the project's row until commit, so events commit in the order of their numbers.
    row = Project.objects.filter(pk=project.pk)
    row.update(last_event=F("last_event") + 1, changed=F("changed") if private else timezone.now())
    project.last_event = row.values_list("last_event", flat=True).get()
    event = Event.objects.create(
        project=project,
        number=project.last_event,
        kind=kind,
        actor=caller.name_in(project) if caller else SYSTEM,
        private_to=caller.key if caller and private else "",
        details=details,
    )
    outbox.enqueue(event, caller)
    hints.send_on_commit(hints.project_group(project.pk), as_hint(event))


def as_hint(event: Event) -> hints.Hint:
    fields = {"number": event.number, "kind": event.kind, "actor": event.actor, **event.details}
    return {"type": "hint.event", "event": SocketEvent.model_validate(fields).wire(), "private_to": event.private_to}


def after(project: Project, number: int) -> list[hints.Hint]:
    return [as_hint(event) for event in project.events.filter(number__gt=number)]
