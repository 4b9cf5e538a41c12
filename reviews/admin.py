from django.contrib import admin
from django.contrib.auth.models import Group
from django.http import HttpRequest

from models3d.history_admin import HistoryAdmin
from reviews.models import (
    Event,
    Gate,
    Invite,
    Mark,
    Membership,
    Person,
    Project,
    Reply,
    SavedProfile,
    Submission,
    Token,
    Version,
)

admin.site.site_header = admin.site.site_title = "MeshCue"
admin.site.unregister(Group)


class AccessAdmin(HistoryAdmin):
    """Deleting a row revokes it."""

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return request.user.is_superuser


@admin.register(Project)
class ProjectAdmin(HistoryAdmin):
    list_display = ("title", "active", "agent_name", "changed")
    list_select_related = ("active",)
    search_fields = ("title", "slug")
    ordering = ("-changed",)


@admin.register(Version)
class VersionAdmin(HistoryAdmin):
    list_display = ("name", "project", "publisher", "summary", "published")
    search_fields = ("name", "summary", "project__title")
    ordering = ("-id",)


@admin.register(Mark)
class MarkAdmin(HistoryAdmin):
    list_display = ("__str__", "project", "version", "author_name", "state", "note", "created")
    list_filter = ("state",)
    search_fields = ("note", "author_name", "project__title")
    ordering = ("-id",)


@admin.register(Submission)
class SubmissionAdmin(HistoryAdmin):
    list_display = ("__str__", "project", "version", "author_name", "status", "note", "sent")
    list_filter = ("status",)
    search_fields = ("note", "echo", "author_name", "project__title")
    ordering = ("-id",)


@admin.register(Event)
class EventAdmin(HistoryAdmin):
    list_display = ("__str__", "project", "actor", "created")
    list_filter = ("kind",)
    ordering = ("-id",)


@admin.register(Person)
class PersonAdmin(HistoryAdmin):
    list_display = ("__str__", "is_local", "is_superuser", "date_joined")
    fields = list_display[1:] + ("name", "username")  # noqa: RUF005


@admin.register(Token)
class TokenAdmin(AccessAdmin):
    list_display = ("name", "person", "creator", "is_local", "created")


@admin.register(Membership)
class MembershipAdmin(AccessAdmin):
    list_display = ("person", "project", "created")


@admin.register(Invite)
class InviteAdmin(AccessAdmin):
    list_display = ("__str__", "project", "name", "used_by", "expires")


@admin.register(Reply)
class ReplyAdmin(HistoryAdmin):
    list_display = ("__str__", "state", "version", "text", "retracted", "created")
    list_select_related = ("mark", "version")
    search_fields = ("text", "author_name")
    ordering = ("-id",)


@admin.register(SavedProfile)
class SavedProfileAdmin(HistoryAdmin):
    list_display = ("name", "base", "overrides", "changed")


@admin.register(Gate)
class GateAdmin(HistoryAdmin):
    list_display = ("project", "profile", "overrides")
