from api.call import Call
from meshcue.contract.operations.finish import FinishAnswer, FinishInput
from reviews.feedback import submissions


def handle(call: Call, request: FinishInput) -> FinishAnswer:
    sealed = submissions.finish(call.caller, call.project, request.version)
    return FinishAnswer(submissions=[submissions.brief(submission) for submission in sealed])
