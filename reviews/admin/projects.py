"""Projects, their versions and their event log."""

from typing import Any, get_args

from django.contrib import admin
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.utils.html import format_html_join

from meshcue.contract.socket import EventKind
from reviews.activity import timeline
from reviews.admin import cells
from reviews.admin.history_site import site
from reviews.admin.listing import HistoryAdmin, one_of, yes_or_no
from reviews.feedback.searching import holds
from reviews.history import sent
from reviews.models import Approval, Event, Mark, Project, Version
from reviews.projects import versions

_LATEST = 15
_WRITTEN_DETAILS = ("version", "title", "name", "person", "invited_by", "signed", "summary")


@admin.register(Project, site=site)
class ProjectAdmin(HistoryAdmin):
    project_field, person_field, time_field = "pk", "agent_name", "changed"
    filters = (yes_or_no("archived"),)
    list_display = ("picture", "title", "versions", "marks", "still_open", "agent", "last_change", "workbench")
    list_display_links = ("title",)
    fields = ("picture", "title", "slug", "agent", "put_away", "made", "last_change", "history", "workbench")
    search_fields = ("title", "slug")
    ordering = ("-changed",)
    agent, put_away = cells.column("agent_name", "Agent"), cells.flag("archived", "Archived")
    made, last_change = cells.time("created", "Made"), cells.time("changed", "Changed")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Project]:
        return Project.objects.select_related("active").annotate(
            version_count=cells.count(sent.versions(), "project"),
            mark_count=cells.count(sent.marks(), "project"),
            open_count=cells.count(sent.marks(), "project", state=Mark.State.OPEN),
        )

    @admin.display(description="Picture")
    def picture(self, project: Project) -> str:
        return cells.thumbnail(project, project.active)

    def versions(self, project: Any) -> str:
        return cells.listing("version", project.version_count, project)

    def marks(self, project: Any) -> str:
        return cells.listing("mark", project.mark_count, project)

    def still_open(self, project: Any) -> str:
        return cells.listing("mark", project.open_count, project, state=Mark.State.OPEN)

    def history(self, project: Project) -> str:
        models = ("version", "submission", "mark", "approval", "event", "membership", "invite")
        return format_html_join(" · ", "{}", ([cells.listing(model, f"{model.title()}s", project)] for model in models))

    def workbench(self, project: Project) -> str:
        return cells.workbench(project)


@admin.register(Version, site=site)
class VersionAdmin(HistoryAdmin):
    project_field, person_field, time_field = "project", "publisher", "published"
    list_display = ("picture", "name", "project", "about", "marks", "decisions", "publisher", "time", "workbench")
    list_display_links = ("name",)
    fields = ("picture", "project", "parent", "summary", "marks", "decisions", "publisher", "time", "workbench")
    search_fields = ("name", "summary", "project__title")
    about, time = cells.excerpt("summary", "Summary"), cells.time("published", "Published")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Version]:
        return (
            sent.versions()
            .select_related("project")
            .annotate(
                mark_count=cells.count(sent.marks(), "version"),
                decision_count=cells.count(Approval.objects.all(), "version"),
            )
        )

    def title_of(self, record: Version) -> str:
        return f"{record.project} {record.name}"

    def more_about(self, record: Version) -> dict[str, Any]:
        return {"files": versions.files_of(record)}

    def picture(self, version: Version) -> str:
        return cells.thumbnail(version.project, version)

    def marks(self, version: Any) -> str:
        return cells.listing("mark", version.mark_count, version.project, on=version.name)

    def decisions(self, version: Any) -> str:
        return cells.listing("approval", version.decision_count, version.project, on=version.name)

    def workbench(self, version: Version) -> str:
        return cells.workbench(version.project, version=version.name)


@admin.register(Event, site=site)
class EventAdmin(HistoryAdmin):
    heading = "Event log"
    project_field, person_field, time_field = "project", "actor", "created"
    filters = (one_of("kind", get_args(EventKind)),)
    list_display = ("time", "project", "who", "what", "workbench")
    fields = ("number", *list_display, "details")
    search_fields = ("actor", "kind", "details", "project__title")
    time = cells.time("created")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Event]:
        return sent.events().select_related("project")

    def holding(self, word: str) -> Q:
        """SQLite keeps JSON with all but ASCII escaped, so other words are looked for in each value."""
        keys = () if word.isascii() else _WRITTEN_DETAILS
        return Q(super().holding(word), *(holds(f"details__{key}", word) for key in keys), _connector=Q.OR)

    def title_of(self, record: Event) -> str:
        return f"Event {record.number} of {record.project}"

    @admin.display(ordering="actor")
    def who(self, event: Event) -> str:
        return str(event.details.get("signed", event.actor))

    def what(self, event: Event) -> str:
        return timeline.sentence(event)

    def workbench(self, event: Event) -> str:
        return _spot(event)


def latest_events() -> list[tuple[Event, str, str]]:
    """Each with its sentence and its link."""
    latest = sent.events().select_related("project").order_by("-id")[:_LATEST]
    return [(event, timeline.sentence(event), _spot(event)) for event in latest]


def _spot(event: Event) -> str:
    return cells.workbench(event.project, **{key: event.details.get(key) for key in ("version", "mark", "submission")})
