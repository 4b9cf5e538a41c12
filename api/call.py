"""What a handler knows about the call that it serves."""

from dataclasses import dataclass

from models3d.jobs import Running
from reviews.models import Project
from reviews.people.callers import Caller


@dataclass(frozen=True)
class Call:
    caller: Caller
    origin: str
    """As the caller reached the server, such as `http://127.0.0.1:8765`."""
    public_origin: str
    """As other people reach it."""
    found_project: Project | None = None
    """None for an operation without a project, and for one that may make its project."""
    running: Running | None = None
    idempotency_key: str = ""
    session_key: str | None = None
    """None with a token."""

    @property
    def project(self) -> Project:
        assert self.found_project
        return self.found_project

    @property
    def job(self) -> Running:
        assert self.running, "only a long operation has a job"
        return self.running

    def url_of(self, project: Project) -> str:
        return self.origin + project.get_absolute_url()
