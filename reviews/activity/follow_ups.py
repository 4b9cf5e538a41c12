"""Work that a commit calls for and no caller asks for: carrying marks to a version, and running its gate.

Its job commits together with the version, and is begun again after a crash or an outage until it has been done.
"""

from concurrent.futures import ThreadPoolExecutor
from typing import Literal

from django.utils.module_loading import import_string

from meshcue.contract.errors import Code, MeshCueError
from models3d import database, jobs
from reviews.activity import background
from reviews.activity.failures import named
from reviews.models import Version
from reviews.people.callers import Caller

# Each takes the caller, the version and the job, and ends the job. By name, because their modules import this one.
_WORK = {"marks": "reviews.feedback.tracking.follow_up", "validate": "reviews.checks.reports.follow_up"}
# Checks that nobody waits for queue here, and so leave the other job threads and workers to imports.
_THREADS = {"validate": ThreadPoolExecutor(1, "gate")}
_PASSING = (Code.SERVER_UNAVAILABLE, Code.STORAGE_FULL, Code.WORKER_FAILED)


def promise(caller: Caller, operation: Literal["marks", "validate"], version: Version) -> str:
    """In the transaction that calls for it. Gives the job's id."""
    running = jobs.start(caller.reference, operation, follows=version.pk)
    _begin(running, operation, version.pk, caller)
    return running.id


def resume() -> None:
    """Takes on those that were interrupted, in any process. They then run in MeshCue's own name."""
    for job in jobs.take_over():
        _begin(jobs.Running(job.id), job.operation, job.follows or 0, None)


def _begin(running: jobs.Running, operation: str, version_id: int, caller: Caller | None) -> None:
    def work(job: jobs.Running) -> None:
        try:
            if not (version := Version.objects.select_related("project").filter(pk=version_id).first()):
                raise MeshCueError(Code.NOT_FOUND, "The project has been deleted.", "Publish the model again.")
            job.projects.add(version.project_id)
            import_string(_WORK[operation])(caller, version, job)
        except Exception as error:
            database.release()
            known = named(error)
            if not (known.code in _PASSING and job.put_off(crashed=known.code == Code.WORKER_FAILED)):
                raise known from None

    background.run_on_commit(running, work, _THREADS.get(operation))
