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

    def run() -> None:
        try:
            work(running)
        except Exception as error:
            database.release()
            # If even this cannot be written, the job ends when its lease does.
            running.fail(named(error))
        finally:
            running.let_go()
            connection.close()
            hints.send(hints.job_group(running.id), {"type": "hint.ended"})

    def begin() -> None:
        running.hold()
        _threads.submit(run)

    transaction.on_commit(begin)
    return running


def describe(caller: Caller, job_id: str) -> contract.Job:
    job = Job.objects.filter(pk=job_id, caller=caller.reference).first()
    if job is None or not access.sees_all(caller, job.projects):
        raise MeshCueError(Code.NOT_FOUND, f"You have no job {job_id}.", "Use the id from a 202 answer.")
    return contract.Job.model_validate(vars(job) | {"progress": job.progress or None})
