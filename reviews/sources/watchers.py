"""Whether `watch` runs for a project, and how its latest build went."""

from datetime import timedelta

from django.utils import timezone

from meshcue.contract import sources as contract
from meshcue.contract.errors import Code, Problem
from meshcue.contract.operations.await_proposal import LONGEST_SECONDS
from models3d.writing import writing
from reviews.activity import events
from reviews.models import Project, Version, Watcher
from reviews.people.callers import Caller
from reviews.sources import storing

_LIFETIME = timedelta(seconds=2 * LONGEST_SECONDS)
_WITHOUT_SOURCE = Problem(
    code=Code.COMPILE_FAILED, message="The latest save could not be built.", next="This is the last good model."
)


def present(project: Project) -> Watcher | None:
    return Watcher.objects.filter(project=project, expires__gt=timezone.now()).select_related("version").first()


def report(caller: Caller, project: Project, version: Version, status: str, error: Problem | None = None) -> None:
    before = present(project)
    state = {"version": version, "status": status, "error": error.wire() if error else None}
    if status == "stopped":
        Watcher.objects.filter(project=project).delete()
    else:
        presence = {"name": caller.name_in(project), "expires": timezone.now() + _LIFETIME}
        Watcher.objects.update_or_create(project=project, defaults=state | presence)
    if not before or any(getattr(before, name) != value for name, value in state.items()):
        events.record(project, "built", caller, version=version.name)


def renew(caller: Caller, project: Project) -> None:
    with writing():
        lapsed = not present(project)
        if Watcher.objects.filter(project=project).update(expires=timezone.now() + _LIFETIME) and lapsed:
            events.record(project, "built", caller)


def describe(caller: Caller, project: Project, watcher: Watcher) -> contract.Watcher:
    error = watcher.error if not watcher.error or storing.visible_to(caller, project) else _WITHOUT_SOURCE
    return contract.Watcher.model_validate(vars(watcher) | {"version": watcher.version.name, "error": error})
