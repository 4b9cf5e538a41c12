"""A job's row: its progress, and its one ending."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from meshcue.contract import jobs as contract
from meshcue.contract.errors import Code, MeshCueError
from models3d.models import Job
from models3d.writing import writing

CANCELLED = MeshCueError(Code.CANCELLED, "The job was cancelled.", "Call again to start over.")


@dataclass(frozen=True)
class Running:
    """Held by the thread that does a job."""

    id: str

    def report(self, progress: str) -> None:
        with writing():
            self._row().update(progress=progress)

    def check(self) -> None:
        if not self._row().exists():
            raise MeshCueError.of(CANCELLED.problem)

    def succeed(self, answer: dict[str, Any]) -> None:
        """In the transaction of the job's own change, so that a cancelled job leaves nothing."""
        if not self._row().update(status=Job.Status.DONE, answer=answer, progress="", ended=timezone.now()):
            raise MeshCueError.of(CANCELLED.problem)

    def fail(self, error: MeshCueError) -> None:
        _fail(self._row(), error)

    def _row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.id, status=Job.Status.RUNNING)


def start(caller: str, operation: str) -> Running:
    with writing():
        return Running(Job.objects.create(caller=caller, operation=operation).id)


def describe(caller: str, job_id: str) -> contract.Job:
    job = Job.objects.filter(pk=job_id, caller=caller).first()
    if job is None:
        raise MeshCueError(Code.NOT_FOUND, f"You have no job {job_id}.", "Use the id from a 202 answer.")
    return contract.Job.model_validate(vars(job) | {"progress": job.progress or None})


def fail_interrupted() -> None:
    """At start-up: jobs run inside the server, so none has outlived the last one."""
    error = MeshCueError(Code.SERVER_UNAVAILABLE, "The server stopped during this job.", "Call again.")
    _fail(Job.objects.filter(status=Job.Status.RUNNING), error)


def _fail(jobs: QuerySet[Job], error: MeshCueError) -> None:
    with writing():
        jobs.update(status=Job.Status.FAILED, error=error.problem.wire(), progress="", ended=timezone.now())
