"""Versions that `watch` makes. One that nobody used leaves the version strip; none is ever deleted."""

from django.db.models import Q, QuerySet

from reviews.models import Approval, Draft, Placement, Project, Proposal, Reply, Version


def unused(project: Project, *kinds: Draft.Kind) -> QuerySet[Version]:
    """Drafts that nobody marked, answered, judged or built on."""
    versions = project.versions
    revisions = versions.exclude(draft__kind=Draft.Kind.PREVIEW).exclude(parent=None)
    uses = (
        project.marks.values("version"),
        project.marks.exclude(verified_on=None).values("verified_on"),
        project.submissions.values("version"),
        revisions.values("parent"),
        Approval.objects.filter(version__project=project).values("version"),
        Proposal.objects.filter(version__project=project).values("version"),
        Reply.objects.filter(version__project=project).values("version"),
        Placement.objects.filter(version__project=project, by_hand=True).values("version"),
    )
    return versions.filter(*(~Q(pk__in=used) for used in uses), draft__kind__in=kinds)


def out_of_sight(project: Project) -> QuerySet[Version]:
    return unused(project, Draft.Kind.REPLACED, Draft.Kind.PREVIEW).exclude(pk=project.active_id or 0)


def gives_way(project: Project, version: Version) -> bool:
    """Whether the next save takes this one's place, so that changes are told against what people last used."""
    return bool(version.parent_id) and unused(project, Draft.Kind.SAVE).filter(pk=version.pk).exists()


def label(version: Version, kind: Draft.Kind) -> None:
    Draft.objects.update_or_create(version=version, defaults={"kind": kind})


def keep(version: Version) -> bool:
    """Makes it an ordinary version. False if it was one."""
    return bool(Draft.objects.filter(version=version).delete()[0])
