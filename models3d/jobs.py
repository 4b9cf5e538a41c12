"""A job's row: its progress, and its one ending."""

import hashlib
import socket
from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db import Error
from django.db.models import F, Q, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from meshcue.contract.errors import Code, MeshCueError
from models3d import database, leases
from models3d.models import Job, random_id
from models3d.writing import writing

CANCELLED = MeshCueError(Code.CANCELLED, "The job was cancelled.", "Call again to start over.")
# The same after a restart. A data folder has one server at a time, so what the last one held is free at once.
SERVER = hashlib.sha256(repr((socket.gethostname(), settings.HOME, settings.LOCAL_TOKEN)).encode()).hexdigest()[:24]
_MOST_CRASHES = 2
_EXPIRED = Q(lease__lt=Now()) | Q(lease=None)
_unwritten: dict[str, MeshCueError] = {}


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

    def fail_when_possible(self, error: MeshCueError) -> None:
        """For an error that may be the database's own. Until it is written, `unwritten_failure` gives it."""
        _unwritten[self.id] = error
        try:
            self.fail(error)
        except Error:
            return
        _unwritten.pop(self.id, None)

    def put_off(self, *, crashed: bool) -> bool:
        """Leaves a follow-up for the next `take_over`, unless it has crashed workers too often."""
        row = self._row().filter(crashes__lt=_MOST_CRASHES) if crashed else self._row()
        try:
            with writing(_scope(self.id)):
                return bool(row.update(lease=None, crashes=F("crashes") + int(crashed)))
        except Error:
            # Its lease runs out by itself.
            return True

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.id, status=Job.Status.RUNNING)


def start(caller: str, operation: str, follows: int | None = None) -> Running:
    job_id = random_id()
    with writing(_scope(job_id)):
        Job.objects.create(
            id=job_id, caller=caller, operation=operation, follows=follows, holder=SERVER, lease=leases.expiry()
        )
    return Running(job_id)


def unwritten_failure(job_id: str) -> MeshCueError | None:
    return _unwritten.get(job_id)


def take_over() -> list[Job]:
    """The follow-ups that nobody is doing, oldest first. Each goes to one process."""
    left = _abandoned().filter(status=Job.Status.RUNNING, follows__isnull=False)
    return [
        job for job in left.order_by("created") if left.filter(pk=job.pk).update(holder=SERVER, lease=leases.expiry())
    ]


def fail_interrupted() -> None:
    """At start-up. An SQLite database has had no server but this data folder's, wherever the folder was."""
    _interrupt(Job.objects.filter(holder=SERVER) if settings.ON_POSTGRES else Job.objects.all())


def fail_own() -> None:
    """When this process stops."""
    _interrupt(Job.objects.filter(pk__in=leases.names()))


def fail_abandoned() -> None:
    for job_id, error in _unwritten.copy().items():
        Running(job_id).fail_when_possible(error)
    _interrupt(_abandoned().filter(follows=None))


def _abandoned() -> QuerySet[Job]:
    return Job.objects.filter(_EXPIRED).exclude(pk__in=leases.names())


def _interrupt(jobs: QuerySet[Job]) -> None:
    """A follow-up is left for `take_over`, as no caller would ask for it again."""
    error = MeshCueError(Code.SERVER_UNAVAILABLE, "The server stopped during this job.", "Call again.")
    running = jobs.filter(status=Job.Status.RUNNING)
    for job_id, follows in list(running.values_list("pk", "follows")):
        if follows:
            Running(job_id).put_off(crashed=False)
        else:
            _end(job_id, running, set(), status=Job.Status.FAILED, error=error.problem.wire())


def _end(job_id: str, jobs: QuerySet[Job], projects: set[int], **outcome: Any) -> int:
    with writing(_scope(job_id)):
        return jobs.filter(pk=job_id).update(projects=sorted(projects), progress="", ended=timezone.now(), **outcome)


def _scope(job_id: str) -> str:
    return f"job {job_id}"
