from api.call import Call
from meshcue.contract.feedback.marks import TrackedAnswer
from meshcue.contract.operations.reply import ReplyInput
from reviews.feedback import marks, threads, tracking
from reviews.projects import versions


def handle(call: Call, request: ReplyInput) -> TrackedAnswer:
    mark = marks.sent(call.project, request.mark)
    threads.reply(call.caller, call.project, mark, request)
    return TrackedAnswer(mark=tracking.describe_one(mark, versions.find(call.project, request.version)))
