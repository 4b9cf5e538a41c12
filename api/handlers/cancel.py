from api.call import Call
from meshcue.contract.jobs import JobAnswer, JobInput
from models3d import jobs


def handle(call: Call, request: JobInput) -> JobAnswer:
    job = jobs.describe(call.caller.key, request.job)
    jobs.Running(job.id).fail(jobs.CANCELLED)
    return JobAnswer(job=jobs.describe(call.caller.key, job.id))
