import logging

from api import attachments, downloads, paging
from api.call import Call
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.notices import Notice
from meshcue.contract.operations.read import ReadAnswer, ReadInput
from reviews.drawing import pictures
from reviews.feedback import approvals, submissions
from reviews.models import Submission

# Each costs an agent over a thousand tokens. The rest are still at their marks' `attachment`.
_MOST_PICTURES = 8
_NO_PICTURE = Notice(code="NO_PICTURE", message="The picture of these marks could not be drawn. Try `render`.")


def needs_geometry(request: ReadInput) -> bool:
    return request.picture


def prepare(call: Call, request: ReadInput) -> dict[int, str | None]:
    """The picture's key by the submission's number, or None where drawing failed."""
    if not request.picture:
        return {}
    submission = _chosen(call, request)
    marks = list(submission.marks.select_related("version")[paging.window(request)])
    try:
        return {submission.number: pictures.marks_picture(submission.version, marks)} if marks else {}
    except Exception:
        logging.getLogger(__name__).exception("The picture of a submission could not be drawn")
        return {submission.number: None}


def handle(call: Call, request: ReadInput, drawn: dict[int, str | None]) -> ReadAnswer:
    submission = _chosen(call, request)
    submissions.record_receipt(call.caller, call.project, submission)
    frozen, key = submission.frozen_marks, drawn.get(submission.number)
    window = frozen[paging.window(request)]
    described = submissions.describe(submission, window, geometry=request.geometry, reader=call.caller)
    marks = attachments.offered(call, described.marks)
    failed = submission.number in drawn and not key
    return ReadAnswer(
        submission=described.model_copy(update={"marks": marks}),
        picture=downloads.offer(call, key, f"submission-{submission.number}.png", "image/png") if key else None,
        pictures=[mark.attachment for mark in marks if mark.attachment][:_MOST_PICTURES] or None,
        notices=submissions.notices(call.project, submission) + [_NO_PICTURE] * failed,
        next=_next_step(call, submission),
        more=paging.more(request, len(frozen), submission=submission.number),
    )


def _chosen(call: Call, request: ReadInput) -> Submission:
    if request.submission:
        return submissions.find(call.project, request.submission)
    if found := submissions.oldest_unread(call.project) or submissions.of(call.project).last():
        return found
    raise MeshCueError(Code.NOT_FOUND, "Nothing has been sent in this project yet.", "Call `wait`.")


def _next_step(call: Call, submission: Submission) -> str:
    if not call.caller.acts_as_owner(call.project):
        return "You are not this project's agent, so this was no receipt. `open` with `resume` takes it over."
    if submissions.oldest_unread(call.project):
        return "More has been sent: `read` again before you `echo` each submission."
    if step := approvals.next_step(submission):
        return step
    if submissions.only_confirms(submission):
        if waiting := ", ".join(map(str, submissions.awaiting_go_ahead(submission.version))):
            return f"That echo is confirmed, but not your echo of submission {waiting}. `wait` for that answer too."
        return "Confirmed. Make the changes, then `open` the new file."
    if submission.status == Submission.Status.ECHOED:
        return "You have echoed this, and nothing newer has been sent."
    if submission.go_ahead:
        return "`echo` what you understood. You have the go-ahead, so then make the changes and `open` the new file."
    return "`echo` what you understood, then `wait` for the go-ahead."
