from api.call import Call
from meshcue.contract.jobs import JobAnswer, JobInput
from models3d import jobs
from reviews.activity import background


def handle(call: Call, request: JobInput) -> JobAnswer:
    job = background.describe(call.caller, request.job)
    jobs.Running(job.id).fail(jobs.CANCELLED)
    return JobAnswer(job=background.describe(call.caller, job.id))
