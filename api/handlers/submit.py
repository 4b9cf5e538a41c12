from api.call import Call
from meshcue.contract.operations.submit import SubmitAnswer, SubmitInput
from reviews.activity import presence
from reviews.feedback import submissions


def handle(call: Call, request: SubmitInput) -> SubmitAnswer:
    submission = submissions.submit(call.caller, call.project, request)
    described = submissions.describe(submission, submission.frozen_marks, reader=call.caller)
    return SubmitAnswer(submission=described, notifier=presence.notifier(call.project))
