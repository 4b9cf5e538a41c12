"""A job's row: its progress, and its one ending."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from meshcue.contract.errors import Code, MeshCueError
from models3d.models import Job
from models3d.writing import writing

CANCELLED = MeshCueError(Code.CANCELLED, "The job was cancelled.", "Call again to start over.")


@dataclass(frozen=True)
class Running:
    """Held by the thread that does a job."""

    id: str
    projects: set[int] = field(default_factory=set)

    def report(self, progress: str) -> None:
        with writing():
            self._row().update(progress=progress)

    def check(self) -> None:
        if not self._row().exists():
            raise MeshCueError.of(CANCELLED.problem)

    def succeed(self, answer: dict[str, Any]) -> None:
        """In the transaction of the job's own change, so that a cancelled job leaves nothing."""
        if not _end(self._row(), self.projects, status=Job.Status.DONE, answer=answer):
            raise MeshCueError.of(CANCELLED.problem)

    def fail(self, error: MeshCueError) -> None:
        _end(self._row(), self.projects, status=Job.Status.FAILED, error=error.problem.wire())

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.id, status=Job.Status.RUNNING)


def start(caller: str, operation: str) -> Running:
    with writing():
        return Running(Job.objects.create(caller=caller, operation=operation).id)


def fail_interrupted() -> None:
    """At start-up: jobs run inside the server, so none has outlived the last one."""
    error = MeshCueError(Code.SERVER_UNAVAILABLE, "The server stopped during this job.", "Call again.")
    _end(Job.objects.filter(status=Job.Status.RUNNING), set(), status=Job.Status.FAILED, error=error.problem.wire())


def _end(jobs: QuerySet[Job], projects: set[int], **outcome: Any) -> int:
    with writing():
        return jobs.update(projects=sorted(projects), progress="", ended=timezone.now(), **outcome)
