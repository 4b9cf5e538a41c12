"""The review history, for server administrators. Nothing can be changed here."""

from reviews.admin import access, feedback, projects, server
from reviews.admin.history_site import site

__all__ = ["access", "feedback", "projects", "server", "site"]
