from api import paging
from api.call import Call
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.read import ReadAnswer, ReadInput
from reviews import (
    submissions,
)
from reviews.models import Submission


def handle(call: Call, request: ReadInput) -> ReadAnswer:
    project = call.project
    if request.submission:
        submission = submissions.find(project, request.submission)
    elif found := submissions.oldest_unread(project) or submissions.of(project).last():
        submission = found
    else:
        raise MeshCueError(Code.NOT_FOUND, "Nothing has been sent in this project yet.", "Call `wait`.")
    submissions.record_receipt(call.caller, project, submission)
    frozen = submission.frozen_marks
    return ReadAnswer(
        submission=submissions.describe(submission, frozen[paging.window(request)], geometry=request.geometry),
        notices=submissions.notices(project, submission),
        next=_next_step(call, submission),
        more=paging.more(request, len(frozen), submission=submission.number),
    )


def _next_step(call: Call, submission: Submission) -> str:
    if not call.caller.acts_as_owner(call.project):
        return "You are not this project's agent, so this was no receipt. `open` with `resume` takes it over."
    if submissions.oldest_unread(call.project):
        return "More has been sent: `read` again before you `echo` each submission."
    if submission.only_confirms:
        return "Confirmed. Make the changes, then `open` the new file."
    if submission.status == Submission.Status.ECHOED:
        return "You have echoed this, and nothing newer has been sent."
    if submission.go_ahead:
        return "`echo` what you understood. You have the go-ahead, so then make the changes and `open` the new file."
    return "`echo` what you understood, then `wait` for the go-ahead."
