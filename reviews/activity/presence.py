"""Open pages and waiting agents."""

from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from meshcue.contract.presence import Notifier, Present
from meshcue.contract.socket import SocketShowing
from models3d.writing import writing
from reviews.activity import hints
from reviews.models import Presence, Project
from reviews.people.callers import Caller

RENEW_SECONDS = 20
_LIFETIME = timedelta(seconds=3 * RENEW_SECONDS)


def enter(presence_id: str, project: Project, caller: Caller, showing: SocketShowing | None) -> None:
    """With `showing`, a page; without, a wait."""
    with writing():
        Presence(
            id=presence_id,
            project=project,
            kind=Presence.Kind.PAGE if showing else Presence.Kind.WAIT,
            caller=caller.key,
            name=caller.name_in(project),
            version=project.versions.filter(name=showing.version).first() if showing else None,
            loaded=bool(showing and showing.loaded),
            expires=timezone.now() + _LIFETIME,
        ).save()
        _announce(project)


def renew(presence_id: str) -> bool:
    with writing():
        return bool(Presence.objects.filter(pk=presence_id).update(expires=timezone.now() + _LIFETIME))


def leave(presence_id: str, project: Project) -> None:
    with writing():
        if Presence.objects.filter(pk=presence_id).delete()[0]:
            _announce(project)


def clear_pages(project: Project) -> int:
    cleared = project.presences.filter(kind=Presence.Kind.PAGE).delete()[0]
    hints.send_on_commit(hints.project_group(project.pk), {"type": "hint.cleared"})
    return cleared


def _announce(project: Project) -> None:
    hints.send_on_commit(hints.project_group(project.pk), {"type": "hint.presence"})


def pages() -> QuerySet[Presence]:
    return Presence.objects.filter(kind=Presence.Kind.PAGE, expires__gt=timezone.now())


def people(project: Project, caller: Caller) -> list[Present]:
    rows = pages().filter(project=project).order_by("name", "expires").values_list("caller", "name", "version__name")
    by_person = {
        key: Present(id=int(key.partition(":")[2]), name=name, version=shown, you=key == caller.key or None)
        for key, name, shown in rows
    }
    return list(by_person.values())


def notifier(project: Project) -> Notifier:
    waits = project.presences.filter(kind=Presence.Kind.WAIT, expires__gt=timezone.now())
    agents = sorted(set(waits.values_list("name", flat=True)))
    return Notifier(listening=bool(agents), agents=agents)
