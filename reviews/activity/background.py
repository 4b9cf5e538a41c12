"""Running a job in a thread of the server. The thread mostly waits for workers, which limit how much runs at once."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, transaction

from meshcue.contract import jobs as contract
from meshcue.contract.errors import Code, MeshCueError
from models3d import database, jobs
from models3d.models import Job
from reviews.activity import hints
from reviews.activity.failures import named
from reviews.people import access
from reviews.people.callers import Caller

_threads = ThreadPoolExecutor(32, "job")


def start(caller: str, operation: str, work: Callable[[jobs.Running], object]) -> jobs.Running:
    """`work` begins once the present transaction has committed, and ends its job unless it raises."""
    running = jobs.start(caller, operation)
    run_on_commit(running, work)
    return running


def run_on_commit(
    running: jobs.Running, work: Callable[[jobs.Running], object], threads: ThreadPoolExecutor | None = None
) -> None:
    def run() -> None:
        try:
            work(running)
        except Exception as error:
            database.release()
            running.fail_when_possible(named(error))
        finally:
            running.let_go()
            connection.close()
            hints.send(hints.job_group(running.id), {"type": "hint.ended"})

    def begin() -> None:
        running.hold()
        (threads or _threads).submit(run)

    transaction.on_commit(begin)


def describe(caller: Caller, job_id: str) -> contract.Job:
    job = Job.objects.filter(pk=job_id, caller=caller.reference).first()
    if job is None or not access.sees_all(caller, job.projects):
        raise MeshCueError(Code.NOT_FOUND, f"You have no job {job_id}.", "Use the id from a 202 answer.")
    if job.status == Job.Status.RUNNING and (error := jobs.unwritten_failure(job_id)):
        return contract.Job(id=job_id, operation=job.operation, status="failed", error=error.problem)
    return contract.Job.model_validate(vars(job) | {"progress": job.progress or None})
