"""Django's admin with only lists and records. `meshcue.urls` puts MeshCue's own pages in front of its sign-in."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponseRedirect

_SECTIONS = {
    "Reviews": ("Project", "Version", "Submission", "Mark", "Reply", "Approval", "Event"),
    "Access": ("Person", "Membership", "Invite", "Token"),
    "Server": ("Gate", "SavedProfile", "Job", "LogEntry"),
}
_TITLES = {"LogEntry": "Deleted projects"}


class HistorySite(admin.AdminSite):
    site_header = site_title = "MeshCue"
    index_title = "Review history"
    index_template = "history/admin/index.html"
    final_catch_all_view = False

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_active and request.user.is_superuser

    def get_app_list(self, request: HttpRequest, app_label: str | None = None) -> list[Any]:
        listed = {model["object_name"]: model for app in super().get_app_list(request) for model in app["models"]}
        return [
            {
                "name": section,
                "app_label": section.lower(),
                "app_url": "/admin/",
                "models": [listed[name] | {"name": _TITLES.get(name, listed[name]["name"])} for name in names],
            }
            for section, names in _SECTIONS.items()
            if listed
        ]

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        from reviews.admin.projects import latest_events

        return super().index(request, {"events": latest_events()})

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return HttpResponseRedirect("/admin/")


site = HistorySite()
