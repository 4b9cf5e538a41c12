"""Open pages and waiting agents."""

import threading
from collections.abc import Sequence
from datetime import timedelta
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from meshcue.contract.presence import Notifier, Present
from meshcue.contract.socket import SocketShowing
from models3d import room
from models3d.compiled import Compiled
from models3d.writing import writing
from reviews.activity import hints
from reviews.models import Presence, Project
from reviews.people.callers import Caller
from reviews.webhooks import outbox

RENEW_SECONDS = 20
LIFETIME = timedelta(seconds=3 * RENEW_SECONDS)
_GATHER_SECONDS = 0.2

_open: set[str] = set()
_gathering: dict[int, threading.Timer] = {}
_expiry = Compiled(lambda key: Presence.objects.filter(pk=key).values_list("expires", flat=True))
_in_project = Compiled(
    lambda project, now: (
        Presence.objects.filter(project=project, expires__gt=now)
        .order_by("name", "caller", "loaded", "id")
        .values_list("kind", "caller", "name", "version__name", "loaded")
    )
)
_a_webhook = Compiled(lambda project: outbox.covering(project).values_list("pk")[:1])


class Here(NamedTuple):
    """A page or a wait."""

    kind: str
    caller: str
    name: str
    version: str | None
    loaded: bool


def enter(presence_id: str, project: Project, caller: Caller, showing: SocketShowing | None) -> None:
    """With `showing`, a page; without, a wait."""
    with room.unless_full(), writing(f"presence {presence_id}"):
        Presence(
            id=presence_id,
            project=project,
            kind=Presence.Kind.PAGE if showing else Presence.Kind.WAIT,
            caller=caller.key,
            name=caller.name_in(project),
            version=project.versions.filter(name=showing.version).first() if showing else None,
            loaded=bool(showing and showing.loaded),
            expires=timezone.now() + LIFETIME,
        ).save()
        _announce(project.pk)
    if showing:
        _open.add(presence_id)


def renew(presence_id: str) -> bool:
    """False when it is gone. The first page whose turn comes renews all of this process's, in one write."""
    now, expires = timezone.now(), _expiry.first(presence_id)
    if expires and expires - now < LIFETIME - timedelta(seconds=RENEW_SECONDS * 0.9):
        with room.unless_full(), writing("renewing presence"):
            Presence.objects.filter(pk__in=_open.copy()).update(expires=now + LIFETIME)
    return bool(expires)


def leave(presence_id: str, project: Project) -> None:
    _open.discard(presence_id)
    with room.unless_full(), writing(f"presence {presence_id}"):
        if Presence.objects.filter(pk=presence_id).delete()[0]:
            _announce(project.pk)


def clear_pages(project: Project) -> int:
    cleared = project.presences.filter(kind=Presence.Kind.PAGE).delete()[0]
    hints.send_on_commit(hints.project_group(project.pk), {"type": "hint.cleared"})
    return cleared


def announce_notifier(project_id: int | None) -> None:
    """After a change in how a project's events are delivered; with None, every project's."""
    for watched in [project_id] if project_id else set(pages().values_list("project", flat=True)):
        _announce(watched)


def _announce(project_id: int) -> None:
    """Changes that come close together share one hint, or n pages arriving would cost n * n messages."""

    def send() -> None:
        del _gathering[project_id]
        hints.send(hints.project_group(project_id), {"type": "hint.presence"})

    def gather() -> None:
        timer = threading.Timer(_GATHER_SECONDS, send)
        timer.daemon = True
        if _gathering.setdefault(project_id, timer) is timer:
            timer.start()

    transaction.on_commit(gather)


def pages() -> QuerySet[Presence]:
    return Presence.objects.filter(kind=Presence.Kind.PAGE, expires__gt=timezone.now())


def in_project(project: Project) -> list[Here]:
    return [Here(*row) for row in _in_project(project, timezone.now())]


def people(here: Sequence[Here], caller: Caller) -> list[Present]:
    """A person with several pages is listed once, by a page that shows a version; renewing does not change which."""
    by_person: dict[str, tuple[str, str | None]] = {}
    for kind, key, name, shown, _ in here:
        if kind == Presence.Kind.PAGE and (shown or key not in by_person):
            by_person[key] = name, shown
    return [
        Present(id=int(key.removeprefix("person:")), name=name, version=shown, you=key == caller.key or None)
        for key, (name, shown) in by_person.items()
    ]


def notifier(project: Project, here: Sequence[Here] | None = None) -> Notifier:
    here = in_project(project) if here is None else here
    agents = sorted({each.name for each in here if each.kind == Presence.Kind.WAIT})
    webhooks = outbox.summary(project) if _a_webhook(project) else None
    return Notifier(listening=bool(agents), agents=agents, webhooks=webhooks)
