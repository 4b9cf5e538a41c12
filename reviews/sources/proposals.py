"""Parameter values that people propose, and their previews."""

from typing import Any

from django.db.models import QuerySet

from meshcue.contract import sources as contract
from meshcue.contract.errors import Code, MeshCueError, Problem
from meshcue.contract.feedback.marks import ProposedValue
from reviews.activity import events
from reviews.models import Draft, Project, Proposal, Submission, Version, Watcher
from reviews.people.access import require_person
from reviews.people.callers import Caller
from reviews.sources import storing, watchers


def unsent(project: Project) -> QuerySet[Proposal]:
    return Proposal.objects.filter(version__project=project, submission=None).select_related("version", "preview")


def propose(caller: Caller, project: Project, version: Version, values: dict[str, Any]) -> Proposal | None:
    storing.require_visible(caller, project)
    if version.parent and Draft.objects.filter(version=version, kind=Draft.Kind.PREVIEW).exists():
        raise MeshCueError(Code.CONFLICT, f"{version.name} is a preview.", f"Propose on {version.parent.name}.")
    parameters = _parameters(version)
    contract.check_proposed(values, parameters)
    changed = {name: value for name, value in values.items() if value != parameters[name].value}
    author = require_person(caller)
    earlier = unsent(project).filter(version=version, author=author).first()
    if changed == (earlier.values if earlier else {}):
        return earlier
    if earlier:
        earlier.delete()
    events.record(project, "proposed", caller, private=True, version=version.name)
    return Proposal.objects.create(version=version, author=author, values=changed) if changed else None


def next_to_preview(caller: Caller, watcher: Watcher) -> Proposal | None:
    """The values are unsent, so a person gets them only while the page names that person as the watcher."""
    if caller.person and caller.name != watcher.name:
        return None
    waiting = unsent(watcher.project).filter(version=watcher.version, preview=None, error__isnull=True).first()
    return waiting if waiting and _can_preview(watcher, waiting) else None


def find(project: Project, number: int) -> Proposal:
    """For the outcome of its preview, which does not count if a save came between taking it and building it."""
    found = Proposal.objects.filter(version__project=project, pk=number).select_related("version").first()
    watcher = watchers.present(project)
    if found and (not watcher or _can_preview(watcher, found)):
        return found
    fate = f"is for {found.version.name}, whose files have changed since" if found else "was changed or withdrawn"
    raise MeshCueError(Code.NOT_FOUND, f"Proposal {number} {fate}.", "Wait for the next one.")


def conclude(caller: Caller, project: Project, proposal: Proposal, outcome: Version | Problem) -> None:
    if isinstance(outcome, Version):
        proposal.preview = outcome
    else:
        proposal.error = outcome.wire()
    proposal.save()
    events.record(project, "built", caller, version=proposal.version.name)


def describe(proposal: Proposal, watcher: Watcher | None) -> contract.Proposal:
    watched = watcher and _can_preview(watcher, proposal)
    status = "ready" if proposal.preview else "failed" if proposal.error else "building" if watched else "no_watcher"
    preview = proposal.preview.name if proposal.preview else None
    return contract.Proposal.model_validate(vars(proposal) | {"status": status, "preview": preview})


def sent_with(submission: Submission) -> list[ProposedValue] | None:
    if not (proposal := getattr(submission, "proposal", None)):
        return None
    parameters = _parameters(proposal.version)
    return [
        ProposedValue(name=name, value=proposal.values[name], was=parameter.value)
        for name, parameter in parameters.items()
        if name in proposal.values
    ]


def _can_preview(watcher: Watcher, proposal: Proposal) -> bool:
    """A preview is built from the files as they are now, which after a failed save are no version's."""
    return watcher.version_id == proposal.version_id and watcher.status != "failed"


def _parameters(version: Version) -> dict[str, contract.Parameter]:
    build = storing.build_of(storing.source_of(version))
    return {parameter.name: parameter for parameter in build.parameters} if build else {}
