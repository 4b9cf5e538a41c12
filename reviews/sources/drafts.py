"""Versions that `watch` makes. One that nobody used leaves the version strip; none is ever deleted."""

from typing import Any

from django.db.models import Q, QuerySet

from models3d.compiled import Compiled
from reviews.models import Approval, Draft, Mark, Placement, Project, Proposal, Reply, Version
from reviews.people.callers import Caller

_private_to = Compiled(
    lambda project, name: Draft.objects.filter(version__project=project, version__name=name).values_list(
        "private_to", flat=True
    )
)


def unused(project: Project, *kinds: Draft.Kind) -> QuerySet[Version]:
    """Drafts that nobody marked, answered, judged or built on."""
    uses = project.marks.values("version"), Proposal.objects.filter(version__project=project).values("version")
    return _without_public_use(project, *uses).filter(draft__kind__in=kinds)


def unsent_previews(project: Project) -> QuerySet[Version]:
    """Those that show what someone is only trying out. Each is that person's alone."""
    sent_marks = project.marks.exclude(state=Mark.State.UNSENT)
    sent_values = Proposal.objects.filter(version__project=project, submission__isnull=False, preview__isnull=False)
    uses = sent_marks.values("version"), sent_values.values("preview")
    return _without_public_use(project, *uses).filter(draft__private_to__gt="")


def private_to(project: Project, name: str | None) -> str:
    """The key of the only caller who may see the version of this name. Empty where all may."""
    author = _private_to.first(project, name)
    return author if author and unsent_previews(project).filter(name=name).exists() else ""


def is_hidden(caller: Caller, project: Project, name: str | None) -> bool:
    return private_to(project, name) not in ("", caller.key)


def _without_public_use(project: Project, *other_uses: QuerySet[Any, Any]) -> QuerySet[Version]:
    revisions = project.versions.exclude(draft__kind=Draft.Kind.PREVIEW).exclude(parent=None)
    uses = (
        *other_uses,
        project.marks.exclude(verified_on=None).values("verified_on"),
        project.submissions.values("version"),
        revisions.values("parent"),
        Approval.objects.filter(version__project=project).values("version"),
        Reply.objects.filter(version__project=project).values("version"),
        Placement.objects.filter(version__project=project, by_hand=True).values("version"),
    )
    return project.versions.filter(*(~Q(pk__in=used) for used in uses))


def out_of_sight(project: Project) -> QuerySet[Version]:
    return unused(project, Draft.Kind.REPLACED, Draft.Kind.PREVIEW).exclude(pk=project.active_id or 0)


def gives_way(project: Project, version: Version) -> bool:
    """Whether the next save takes this one's place, so that changes are told against what people last used."""
    return bool(version.parent_id) and unused(project, Draft.Kind.SAVE).filter(pk=version.pk).exists()


def label(version: Version, kind: Draft.Kind, *, private_to: str = "") -> None:
    Draft.objects.update_or_create(version=version, defaults={"kind": kind, "private_to": private_to})


def show_to_all(version: Version) -> None:
    Draft.objects.filter(version=version).update(private_to="")


def keep(version: Version) -> bool:
    """Makes it an ordinary version. False if it was one."""
    return bool(Draft.objects.filter(version=version).delete()[0])
