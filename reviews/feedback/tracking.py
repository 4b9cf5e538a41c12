"""Marks as they lie on a version: with their carry, their verdict and their thread."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cache

from django.db.models import QuerySet, prefetch_related_objects

from meshcue.contract.feedback import marks as contract
from meshcue.contract.feedback.threads import Carry
from meshcue.contract.operations.marks import MarksAnswer
from models3d.compiled import Compiled
from models3d.jobs import Running
from models3d.writing import writing
from reviews.activity import follow_ups
from reviews.feedback import carrying, marks, requirements, threads
from reviews.models import Mark, Placement, Project, Reply, Version, VersionFile
from reviews.people.callers import Caller
from reviews.projects import versions
from reviews.projects.lineage import Lineage

LIVE = (Mark.State.OPEN, Mark.State.ADDRESSED, Mark.State.VERIFIED)
Tracked = contract.Mark | contract.LostMark
_replies = Compiled(
    lambda project, first, last: Reply.objects.filter(
        mark__project=project, mark__number__gte=first, mark__number__lte=last, retracted=False
    ).select_related("version")
)
_placements = Compiled(
    lambda version, first, last: Placement.objects.filter(
        version=version, mark__number__gte=first, mark__number__lte=last
    )
)


def describe(found: QuerySet[Mark] | Sequence[Mark], version: Version, *, geometry: bool = False) -> list[Tracked]:
    """Those of `found` that are on `version` or have been carried to it."""
    rows = list(found)
    if not rows:
        return []
    for mark in rows:
        if mark.version_id == version.pk:
            mark.version = version
    prefetch_related_objects([mark for mark in rows if mark.version_id != version.pk], "version")
    prefetch_related_objects([mark for mark in rows if mark.supersedes_id], "supersedes")
    span = min(mark.number for mark in rows), max(mark.number for mark in rows)
    placements = {placement.mark_id: placement for placement in _placements(version, *span)}
    replies = defaultdict(list)
    for reply in _replies(version.project_id, *span):
        replies[reply.mark_id].append(reply)
    files_of = cache(versions.files_of)
    return [
        _on(mark, version, placements.get(mark.pk), replies[mark.pk], files_of, geometry)
        for mark in rows
        if mark.pk in placements or mark.version_id == version.pk
    ]


def describe_one(mark: Mark, version: Version) -> Tracked:
    """On `version` where it has been carried there, else where it was made."""
    found = Mark.objects.filter(pk=mark.pk)
    return (describe(found, version) or describe(found, mark.version))[0]


def _on(
    mark: Mark,
    version: Version,
    placement: Placement | None,
    replies: Sequence[Reply],
    files_of: Callable[[Version], Sequence[VersionFile]],
    geometry: bool,
) -> Tracked:
    anchors, files = placement.anchors if placement else mark.anchors, files_of(version)
    carry = Carry.model_validate(placement.carry) if placement else None
    fields: dict[str, object] = {
        "version": version.name,
        "made_on": mark.version.name if carry and carry.since != mark.version.name else None,
        "carry": carry,
        "thread": [threads.describe(reply) for reply in replies] or None,
    }
    if mark.requirement:
        units = marks.units_at(anchors, files) if anchors else ""
        marked_units = marks.units_at(mark.anchors, files_of(mark.version))
        fields["requirement"] = requirements.judge(mark.requirement, anchors, carry, units, marked_units)
    if anchors is None:
        return contract.LostMark.model_validate(marks.record_of(mark) | fields)
    return marks.describe(mark, anchors=anchors, files=files, geometry=geometry).model_copy(update=fields)


def is_settled(version: Version) -> bool:
    return not carrying.unplaced(version, Lineage.of(version.project)).exists()


def settle(version: Version, job: Running | None = None) -> None:
    """Carries what has not been carried, and reopens what has regressed."""
    carrying.carry_all(version, job.check if job else lambda: None)
    for mark, text in _regressions(version):
        with writing(f"project {version.project.slug}"):
            project = Project.objects.select_for_update().get(pk=version.project_id)
            unchanged = project.marks.filter(pk=mark.pk, state=mark.state, verified_on=mark.verified_on_id).exists()
            if unchanged and project.active_id == version.pk:
                threads.reopen_for_regression(project, mark, version, text)


def _regressions(version: Version) -> list[tuple[Mark, str]]:
    """On the active version only, of marks that were verified on one of its ancestors and did not fail there."""
    verified = Mark.objects.filter(
        project__active=version, project__archived=False, state=Mark.State.VERIFIED, requirement__isnull=False
    )
    if not verified.exists():
        return []
    verified = verified.filter(verified_on__in=Lineage.of(version.project).ancestors(version.pk))
    by_label = {mark.label: mark for mark in verified}
    found = []
    for now in describe(verified, version):
        mark, requirement = by_label[now.label], now.requirement
        if requirement and requirement.verdict == "fail" and not requirement.proposed and mark.verified_on:
            carrying.carry_all(mark.verified_on)
            then = describe_one(mark, mark.verified_on).requirement
            if then and then.verdict != "fail":
                measured = f"its {requirement.quantity} is {requirement.value} {requirement.unit or ''}".strip()
                what = "it has changed" if requirement.quantity == "keep" else measured
                found.append((mark, f"Reopened: on {version.name} {what}."))
    return found


def settle_later(caller: Caller, version: Version) -> str | None:
    """The id of a job that answers as `marks` does for the live marks, or None when there are none."""
    return follow_ups.promise(caller, "marks", version) if _live(version).exists() else None


def follow_up(caller: Caller | None, version: Version, job: Running) -> None:
    settle(version, job)
    answer = MarksAnswer(version=version.name, marks=describe(_live(version), version))
    with writing(f"project {version.project.slug}"):
        job.succeed(answer.wire())


def _live(version: Version) -> QuerySet[Mark]:
    return carrying.marks_on(version, Lineage.of(version.project)).filter(state__in=LIVE).exclude(version=version)
