"""A job's row: its progress, and its one ending."""

from dataclasses import dataclass, field
from typing import Any

from django.db import Error
from django.db.models import Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from meshcue.contract.errors import Code, MeshCueError
from models3d import database, leases
from models3d.models import Job, random_id
from models3d.writing import writing

CANCELLED = MeshCueError(Code.CANCELLED, "The job was cancelled.", "Call again to start over.")


@dataclass(frozen=True)
class Running:
    """Held by the thread that does a job."""

    id: str
    projects: set[int] = field(default_factory=set)

    def report(self, progress: str) -> None:
        with writing(_scope(self.id)):
            self._row().update(progress=progress)

    def check(self) -> None:
        try:
            wanted = self._row().exists()
        except Error as error:
            if not database.is_outage(error):
                raise
            # The work goes on, and can still be committed if the database is back by its end.
            wanted = True
        finally:
            database.release()
        if not wanted:
            raise MeshCueError.of(CANCELLED.problem)

    def hold(self) -> None:
        """Shows other processes that the job is alive, until `let_go`."""
        leases.hold(self.id, self._row())

    def let_go(self) -> None:
        leases.let_go(self.id)

    def succeed(self, answer: dict[str, Any]) -> None:
        """In the transaction of the job's own change, so that a cancelled job leaves nothing."""
        if not _end(self.id, self._row(), self.projects, status=Job.Status.DONE, answer=answer):
            raise MeshCueError.of(CANCELLED.problem)

    def fail(self, error: MeshCueError) -> None:
        # Without `projects`: one made in the transaction that was undone would hide the error from its caller.
        _end(self.id, self._row(), set(), status=Job.Status.FAILED, error=error.problem.wire())

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.id, status=Job.Status.RUNNING)


def start(caller: str, operation: str) -> Running:
    job_id = random_id()
    with writing(_scope(job_id)):
        Job.objects.create(id=job_id, caller=caller, operation=operation, lease=leases.expiry())
    return Running(job_id)


def fail_interrupted() -> None:
    """Only for the one server of an SQLite database, at start-up: no job has outlived the last server."""
    _interrupt(Job.objects.all())


def fail_own() -> None:
    """When this process stops."""
    _interrupt(Job.objects.filter(pk__in=leases.names()))


def fail_abandoned() -> None:
    _interrupt(Job.objects.filter(Q(lease__lt=Now()) | Q(lease=None)))


def _interrupt(jobs: QuerySet[Job]) -> None:
    error = MeshCueError(Code.SERVER_UNAVAILABLE, "The server stopped during this job.", "Call again.")
    running = jobs.filter(status=Job.Status.RUNNING)
    for job_id in list(running.values_list("pk", flat=True)):
        _end(job_id, running, set(), status=Job.Status.FAILED, error=error.problem.wire())


def _end(job_id: str, jobs: QuerySet[Job], projects: set[int], **outcome: Any) -> int:
    with writing(_scope(job_id)):
        return jobs.filter(pk=job_id).update(projects=sorted(projects), progress="", ended=timezone.now(), **outcome)


def _scope(job_id: str) -> str:
    return f"job {job_id}"
