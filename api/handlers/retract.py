from api.call import Call
from meshcue.contract.feedback.marks import TrackedAnswer
from meshcue.contract.operations.retract import RetractInput
from reviews.feedback import marks, threads, tracking
from reviews.projects import versions


def handle(call: Call, request: RetractInput) -> TrackedAnswer:
    mark = marks.sent(call.project, request.mark)
    threads.retract(call.caller, call.project, mark, request.reply)
    return TrackedAnswer(mark=tracking.describe_one(mark, versions.find(call.project, None)))
