from django.contrib import admin

from models3d.history_admin import HistoryAdmin
from models3d.models import Artifact, Job, Part


@admin.register(Artifact)
class ArtifactAdmin(HistoryAdmin):
    list_display = ("__str__", "bytes", "triangles", "part_count", "created")
    list_filter = ("format",)
    search_fields = ("key", "sha256")


@admin.register(Part)
class PartAdmin(HistoryAdmin):
    list_display = ("__str__", "artifact", "index")
    search_fields = ("name",)
    ordering = ("-id",)


@admin.register(Job)
class JobAdmin(HistoryAdmin):
    list_display = ("__str__", "status", "progress", "created", "ended")
    list_filter = ("status", "operation")
    ordering = ("-created",)
    # The answer of `open` can hold a sign-in link.
    exclude = ("answer",)
