import time

from api.call import Call
from api.threads import in_thread
from api.waiting import wait_for
from meshcue.contract import limits
from meshcue.contract.jobs import Job, JobAnswer
from meshcue.contract.operations.job import FollowInput
from meshcue.contract.operations.open import Outcome
from reviews.activity import background, hints

_MARKS_SECONDS = 8


async def handle(call: Call, request: FollowInput) -> JobAnswer:
    return JobAnswer(job=await follow(call, request.job, request.timeout))


async def follow(call: Call, job_id: str, seconds: float) -> Job:
    """The job when it ends, or as it stands after `seconds`."""
    deadline = time.monotonic() + limits.WAIT_SECONDS
    latest = await in_thread(background.describe, call.caller, job_id)

    def look() -> Job | None:
        nonlocal latest
        latest = background.describe(call.caller, job_id)
        return None if latest.status == "running" else latest

    if seconds and latest.status == "running":
        await wait_for(call, hints.job_group(latest.id), look, seconds, outlasts_stop=True)
    return await _with_marks(call, latest, min(deadline - time.monotonic(), _MARKS_SECONDS) if seconds else 0)


async def _with_marks(call: Call, job: Job, seconds: float) -> Job:
    """`open` commits before marks are carried, so that pages do not wait. Its answer tells of them if that is quick."""
    if not job.answer or "marks_job" not in job.answer:
        return job
    carried = await follow(call, job.answer["marks_job"], max(seconds, 0))
    if not carried.answer:
        return job
    answer = {name: value for name, value in job.answer.items() if name != "marks_job"}
    outcomes = [Outcome.model_validate(mark).wire() for mark in carried.answer["marks"]]
    return job.model_copy(update={"answer": answer | {"marks": outcomes}})
