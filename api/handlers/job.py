from api.call import Call
from api.threads import in_thread
from api.waiting import wait_for
from meshcue.contract.jobs import Job, JobAnswer
from meshcue.contract.operations.job import FollowInput
from models3d import jobs
from reviews import hints


async def handle(call: Call, request: FollowInput) -> JobAnswer:
    return JobAnswer(job=await follow(call, request.job, request.timeout))


async def follow(call: Call, job_id: str, seconds: float) -> Job:
    """The job when it ends, or as it stands after `seconds`."""
    latest = await in_thread(jobs.describe, call.caller.key, job_id)

    def look() -> Job | None:
        nonlocal latest
        latest = jobs.describe(call.caller.key, job_id)
        return None if latest.status == "running" else latest

    if seconds and latest.status == "running":
        await wait_for(hints.job_group(latest.id), look, seconds)
    return latest
