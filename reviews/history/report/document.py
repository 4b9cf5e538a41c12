"""What a report says, whatever its format. The JSON report is this, as it is."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime

from django.db.models import Prefetch, Q, QuerySet
from django.utils import timezone

from meshcue.contract.approvals import ApprovalState
from meshcue.contract.feedback import marks as contract
from meshcue.contract.feedback.threads import Carry, Reply
from meshcue.contract.message import Message
from meshcue.contract.quality.checks import CheckResult, Verdict, verdict_of
from meshcue.contract.versions import PublishedVersion
from models3d.jobs import Running
from reviews.checks import gates, reports
from reviews.feedback import approvals, marks, submissions, threads, tracking
from reviews.history import sent
from reviews.models import Approval, Mark, Project, Version, VersionFile
from reviews.people import access
from reviews.people.callers import Caller
from reviews.projects import versions
from reviews.projects.lineage import Lineage
from reviews.sources import drafts, proposals, storing


class Said(Reply):
    time: datetime


class Fate(Carry):
    version: str
    """The first version on which it was so."""


class Entry(Message):
    label: str
    created: datetime
    submission: int | None = None
    verified_on: str | None = None
    as_marked: contract.Mark
    now: contract.Mark | contract.LostMark
    """On the report's version."""
    fates: list[Fate]
    thread: list[Said]


class Sent(contract.SubmissionBrief):
    sent: datetime
    note: str | None = None
    echo: str | None = None
    parameters: list[contract.ProposedValue] | None = None


class Decision(Message):
    version: str
    author: str
    decision: str
    note: str | None = None
    time: datetime
    open_marks: list[str]
    unmet_requirements: list[str]
    counts: bool
    why_not: str | None = None
    """As `approval` gives it, or `replaced` by that person's later decision."""
    stale: bool
    """The version's units or up axis have changed since."""
    imported: bool


class Checks(Message):
    profile: str
    verdict: Verdict
    results: list[CheckResult]


class Report(Message):
    meshcue_report: int = 1
    """Raised when a field changes its meaning or goes."""
    project: str
    title: str
    version: str
    made: datetime
    states: list[str] | None = None
    """Where marks in other states were left out."""
    versions: list[PublishedVersion]
    approval: ApprovalState
    approvals: list[Decision]
    checks: Checks | None = None
    submissions: list[Sent]
    marks: list[Entry]


def gather(
    caller: Caller, version: Version, found: QuerySet[Mark], states: Sequence[str] | None, checks: Checks | None
) -> Report:
    """`found` have been carried to `version`. Revisions of that version are left out."""
    project, lineage = version.project, Lineage.of(version.project)
    with_files = Prefetch("files", VersionFile.objects.select_related("artifact"))
    unused = Q(pk__in=drafts.out_of_sight(project)) | Q(pk__in=drafts.unsent_previews(project))
    unseen = project.versions.filter(unused).exclude(pk=version.pk)
    told = project.versions.exclude(pk__in=lineage.descendants(version.pk)).exclude(pk__in=unseen)
    files = {each: list(each.files.all()) for each in told.select_related("parent").prefetch_related(with_files)}
    proposing = set(sent.proposals().filter(version__in=files).values_list("submission", flat=True))
    proposing = proposing if storing.visible_to(caller, project) else set()
    return Report(
        project=project.slug,
        title=project.title,
        version=version.name,
        made=timezone.now(),
        states=states,
        versions=[versions.describe(each, its_files) for each, its_files in files.items()],
        approval=approvals.states(project, [version]).get(version.pk, "pending"),
        approvals=_decisions(project, files),
        checks=checks,
        submissions=[
            Sent(
                **vars(submissions.brief(row)),
                sent=row.sent,
                note=row.note or None,
                echo=row.echo or None,
                parameters=proposals.sent_with(row) if row.pk in proposing else None,
            )
            for row in submissions.of(project).filter(version__in=told).defer("frozen_marks", "frozen_replies")
        ],
        marks=_entries(version, found, files, [version.pk, *lineage.ancestors(version.pk)]),
    )


def checks_of(caller: Caller, version: Version, job: Running) -> Checks:
    gate, files = gates.gate_of(version.project), versions.files_of(version)
    profile = gates.profile_for(caller, gate, files, None, None)
    results = reports.results_of(gates.case_of(gate, version, files, profile), "quick", job)
    return Checks(profile=profile.name, verdict=verdict_of(results), results=results)


def _decisions(project: Project, files: dict[Version, list[VersionFile]]) -> list[Decision]:
    rows = list(Approval.objects.filter(version__in=files).select_related("version", "author"))
    latest, is_team = {(row.version, row.author): row for row in rows}, access.is_team_server()
    decisions = []
    for row in rows:
        is_latest = latest[row.version, row.author] == row
        why_not = approvals.why_not_counted(row, project, is_team=is_team) or (None if is_latest else "replaced")
        fields = {"version": row.version.name, "author": row.author_name, "note": row.note or None, "time": row.created}
        stale = row.content != approvals.content_of(row.version, files[row.version])
        weight = {"counts": not why_not, "why_not": why_not, "stale": stale}
        decisions.append(Decision.model_validate(vars(row) | fields | weight))
    return decisions


def _entries(
    version: Version, found: QuerySet[Mark], files: dict[Version, list[VersionFile]], line: list[int]
) -> list[Entry]:
    now = {mark.label: mark.model_copy(update={"thread": None}) for mark in tracking.describe(found, version)}
    said: dict[int, list[Said]] = defaultdict(list)
    for reply in sent.replies().filter(mark__in=found, retracted=False).select_related("version"):
        said[reply.mark_id].append(Said(**vars(threads.describe(reply)), time=reply.created))
    fates: dict[int, list[Fate]] = defaultdict(list)
    latest: dict[int, object] = {}
    placements = sent.placements().filter(mark__in=found, version__in=line).order_by("version__number")
    for mark_id, name, carry in placements.values_list("mark", "version__name", "carry").iterator():
        if carry != latest.get(mark_id):
            latest[mark_id] = carry
            fates[mark_id].append(Fate.model_validate(carry | {"version": name}))
    rows = found.select_related("version", "supersedes", "submission", "verified_on")
    return [
        Entry(
            label=mark.label,
            created=mark.created,
            submission=mark.submission.number if mark.submission else None,
            verified_on=mark.verified_on.name if mark.verified_on else None,
            as_marked=marks.describe(mark, files=files.get(mark.version, ())),
            now=now[mark.label],
            fates=fates[mark.pk],
            thread=said[mark.pk],
        )
        # A submission holds a copy of all its marks, which each of them would otherwise bring along.
        for mark in rows.defer("submission__frozen_marks", "submission__frozen_replies").iterator()
        # One that was sent a moment ago may not have been carried yet.
        if mark.label in now
    ]
