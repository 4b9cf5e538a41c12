"""How projects are checked, what the server has been doing, and which projects are gone."""

from operator import itemgetter

from django.contrib import admin
from django.contrib.admin.models import DELETION, LogEntry
from django.db.models import QuerySet
from django.http import HttpRequest

from models3d.models import Job
from reviews.admin import cells
from reviews.admin.history_site import site
from reviews.admin.listing import HistoryAdmin, one_of
from reviews.models import Gate, SavedProfile


@admin.register(Gate, site=site)
class GateAdmin(HistoryAdmin):
    project_field = "project"
    list_display = ("project", "profile", "overrides", "workbench")

    def workbench(self, gate: Gate) -> str:
        return cells.workbench(gate.project)


@admin.register(SavedProfile, site=site)
class SavedProfileAdmin(HistoryAdmin):
    list_display = ("name", "base", "overrides", "time")
    time = cells.time("changed", "Changed")


@admin.register(Job, site=site)
class JobAdmin(HistoryAdmin):
    """Without answers, which can hold a sign-in link or someone's drafts."""

    time_field = "created"
    filters = (one_of("status", tuple(Job.Status.values), "state"),)
    list_display = ("operation", "state", "progress", "failure", "time", "until")
    ordering = ("-created",)
    state, failure = cells.column("status", "State", cells.badge), cells.column("error", "Error", itemgetter("code"))
    time, until = cells.time("created", "Started"), cells.time("ended", "Ended")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Job]:
        return Job.objects.defer("answer")


@admin.register(LogEntry, site=site)
class DeletionAdmin(HistoryAdmin):
    heading = "Deleted projects"
    person_field, time_field = "user__name", "action_time"
    list_display = ("project", "person", "time")
    search_fields = ("object_repr",)
    project, person = cells.column("object_repr", "Project"), cells.column("user", "Deleted by")
    time = cells.time("action_time")

    def get_queryset(self, request: HttpRequest) -> QuerySet[LogEntry]:
        return LogEntry.objects.filter(action_flag=DELETION).select_related("user")
