from api.call import Call
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.echo import EchoAnswer, EchoInput
from reviews import (
    submissions,
)


def handle(call: Call, request: EchoInput) -> EchoAnswer:
    project = call.project
    if request.submission:
        submission = submissions.find(project, request.submission)
    elif last_read := submissions.of(project).exclude(read_at=None).order_by("read_at").last():
        submission = last_read
    else:
        raise MeshCueError(Code.CONFLICT, "No submission has been read yet.", "Call `wait`, then `read`.")
    submissions.echo(call.caller, project, submission, request.summary)
    step = "Make the changes, then `open` the new file." if submission.go_ahead else "`wait` for the person's answer."
    return EchoAnswer(submission=submissions.brief(submission), summary=request.summary, next=step)
