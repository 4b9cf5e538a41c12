"""What people asked for, what became of it, and who approved."""

from typing import Any, get_args

from django.contrib import admin
from django.db.models import OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest

from meshcue.contract.feedback.marks import Kind, SubmissionStatus
from meshcue.contract.feedback.threads import Carry, SentState
from reviews.admin import cells
from reviews.admin.history_site import site
from reviews.admin.listing import HistoryAdmin, one_of, yes_or_no
from reviews.feedback import marks, tracking
from reviews.feedback.searching import holds
from reviews.history import sent
from reviews.history.report import wording
from reviews.models import Approval, Mark, Placement, Project, Reply, Submission
from reviews.projects import versions
from reviews.sources import proposals

# Large, and no list shows them.
_GEOMETRY = ("anchors", "view")
_COPIES = ("frozen_marks", "frozen_replies", "echo_regions")


@admin.register(Mark, site=site)
class MarkAdmin(HistoryAdmin):
    project_field, version_field, person_field, time_field = "project", "version", "author_name", "created"
    filters = (one_of("state", get_args(SentState)), one_of("kind", get_args(Kind)))
    list_display = ("mark", "project", "on", "person", "about", "status", "fate", "replies", "time", "workbench")
    fields = (
        *("project", "version", "person", "time", "submission", "note", "place"),
        *("status", "verified_on", "supersedes", "asked", "workbench"),
    )
    search_fields = ("note", "author_name")
    search_help_text = "Notes, replies, people, projects, versions"
    person, on = cells.column("author_name", "Person"), cells.column("version", "Version")
    status, about = cells.column("state", "State", cells.badge), cells.excerpt("note", "Note")
    time = cells.time("created", "Made")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Mark]:
        shown = Placement.objects.filter(mark=OuterRef("pk"), version=OuterRef("project__active"))
        return (
            sent.marks()
            .select_related("project", "version")
            .defer(*_GEOMETRY)
            .annotate(
                reply_count=cells.count(sent.replies(), "mark"),
                carried=Subquery(shown.values("carry")),
            )
        )

    def holding(self, word: str) -> Q:
        """By subqueries: a join on replies would repeat marks, and find drafts."""
        in_thread = Q(pk__in=sent.replies().filter(holds("text", word)).values("mark"))
        return super().holding(word) | in_thread

    def title_of(self, record: Mark) -> str:
        return f"Mark {record.label} of {record.project}"

    def more_about(self, record: Mark) -> dict[str, Any]:
        placed = record.placements.order_by("version__number").values_list("version__name", "carry")
        return {
            "thread": sent.replies().filter(mark=record).select_related("version"),
            "fates": [
                (
                    name,
                    wording.fate(Carry.model_validate(carry)),
                    cells.workbench(record.project, version=name, mark=record.label),
                )
                for name, carry in placed
            ],
        }

    @admin.display(ordering="number")
    def mark(self, mark: Mark) -> str:
        return mark.label

    def fate(self, mark: Any) -> str | None:
        return mark.carried and cells.badge(wording.outcome(Carry.model_validate(mark.carried)))

    def replies(self, mark: Any) -> int | None:
        return mark.reply_count or None

    def place(self, mark: Mark) -> str:
        files = versions.files_of(mark.version)
        described, units = marks.describe(mark, files=files), marks.units_at(mark.anchors, files)
        what = ", ".join(filter(None, [described.part, wording.subject(described, units)]))
        return f"{what} at {wording.position(described, units)}"

    @admin.display(description="Requirement")
    def asked(self, mark: Mark) -> str:
        now = tracking.describe_one(mark, mark.project.active or mark.version) if mark.requirement else None
        if not (now and now.requirement):
            return cells.NOTHING
        return f"{wording.judged(now.requirement)} (on {now.version})"

    def workbench(self, mark: Mark) -> str:
        return cells.workbench(mark.project, version=mark.version.name, mark=mark.label)


@admin.register(Reply, site=site)
class ReplyAdmin(HistoryAdmin):
    project_field, version_field, person_field, time_field = "mark__project", "version", "author_name", "created"
    filters = (one_of("state", get_args(SentState)), yes_or_no("retracted"))
    list_display = ("time", "project", "mark", "version", "person", "about", "status", "workbench")
    fields = ("project", "mark", "version", "person", "time", "text", "status", "taken_back", "workbench")
    search_fields = ("text", "author_name")
    person, status = cells.column("author_name", "Person"), cells.column("state", "Made it", cells.badge)
    time, about = cells.time("created"), cells.excerpt("text", "Text")
    taken_back = cells.flag("retracted", "Retracted")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Reply]:
        rows = sent.replies().select_related("mark__project", "version")
        return rows.defer(*(f"mark__{field}" for field in _GEOMETRY))

    def project(self, reply: Reply) -> Project:
        return reply.mark.project

    def workbench(self, reply: Reply) -> str:
        return cells.workbench(
            reply.mark.project, version=reply.version.name if reply.version else None, mark=reply.mark.label
        )


@admin.register(Submission, site=site)
class SubmissionAdmin(HistoryAdmin):
    project_field, version_field, person_field, time_field = "project", "version", "author_name", "sent"
    filters = (one_of("status", get_args(SubmissionStatus), "state"),)
    list_display = ("submission", "project", "version", "person", "about", "marks", "state", "time", "workbench")
    fields = (
        "project",
        "version",
        "person",
        "time",
        "note",
        "parameters",
        "answers",
        "state",
        "read",
        "echo",
        "workbench",
    )
    search_fields = ("note", "echo", "author_name")
    submission, person = cells.column("number", "No."), cells.column("author_name", "Person")
    state, about = cells.column("status", "State", cells.badge), cells.excerpt("note", "Note")
    time, read = cells.time("sent", "Sent"), cells.time("read_at", "Read")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Submission]:
        rows = Submission.objects.select_related("project", "version").defer(*_COPIES)
        return rows.annotate(mark_count=cells.count(Mark.objects.all(), "submission"))

    def title_of(self, record: Submission) -> str:
        return f"{record} of {record.project}"

    def more_about(self, record: Submission) -> dict[str, Any]:
        thread = sent.replies().filter(submission=record).select_related("version", "mark")
        return {"marks": record.marks.defer(*_GEOMETRY), "thread": thread, "names_marks": True}

    def parameters(self, submission: Submission) -> str:
        proposed = proposals.sent_with(submission) or ()
        return ", ".join(f"{each.name}: {each.was} → {each.value}" for each in proposed) or cells.NOTHING

    def marks(self, submission: Any) -> int:
        return int(submission.mark_count)

    def workbench(self, submission: Submission) -> str:
        return cells.workbench(submission.project, version=submission.version.name, submission=submission.number)


@admin.register(Approval, site=site)
class ApprovalAdmin(HistoryAdmin):
    project_field, version_field, person_field, time_field = "version__project", "version", "author_name", "created"
    filters = (
        one_of("decision", tuple(Approval.Decision.values)),
        yes_or_no("counts", "counted"),
        yes_or_no("imported"),
    )
    list_display = ("time", "project", "version", "person", "outcome", "about", "still_open", "weight", "workbench")
    fields = ("project", "version", "person", "time", "outcome", "note", "still_open", "unmet", "weight", "workbench")
    search_fields = ("note", "author_name")
    person, outcome = cells.column("author_name", "Person"), cells.column("decision", "Decision", cells.badge)
    time, about = cells.time("created"), cells.excerpt("note", "Note")
    still_open = cells.column("open_marks", "Still open", ", ".join)
    unmet = cells.column("unmet_requirements", "Requirements not met", ", ".join)

    def get_queryset(self, request: HttpRequest) -> QuerySet[Approval]:
        return Approval.objects.select_related("version__project")

    def project(self, approval: Approval) -> Project:
        return approval.version.project

    @admin.display(description="Counted")
    def weight(self, approval: Approval) -> str:
        return "no: imported" if approval.imported else "yes" if approval.counts else "no: a guest's"

    def workbench(self, approval: Approval) -> str:
        return cells.workbench(approval.version.project, version=approval.version.name)
