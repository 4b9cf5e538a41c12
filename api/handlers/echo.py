from api.call import Call
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.marks import Highlight, PlaceInput
from meshcue.contract.operations.echo import EchoAnswer, EchoInput
from reviews.feedback import places, submissions


def needs_geometry(request: EchoInput) -> bool:
    return bool(request.regions)


def prepare(call: Call, request: EchoInput) -> tuple[int, list[Highlight], list[str]]:
    if request.submission:
        submission = submissions.find(call.project, request.submission)
    elif last_read := submissions.of(call.project).exclude(read_at=None).order_by("read_at").last():
        submission = last_read
    else:
        raise MeshCueError(Code.CONFLICT, "No submission has been read yet.", "Call `wait`, then `read`.")
    highlights, texts = [], []
    for region in request.regions or []:
        at = places.locate(
            submission.version, PlaceInput(point=region.point, part_id=region.part_id), version_named=True
        )
        feature = at.feature.id if at.feature and not region.radius else None
        highlights.append(Highlight(part_id=at.part_id, point=at.point, feature=feature, radius=region.radius))
        texts.append(f"{at.feature.text} in {at.part}" if at.feature else at.part)
    return submission.number, highlights, texts


def handle(call: Call, request: EchoInput, prepared: tuple[int, list[Highlight], list[str]]) -> EchoAnswer:
    number, highlights, texts = prepared
    submission = submissions.find(call.project, number)
    submissions.echo(call.caller, call.project, submission, request.summary, highlights)
    step = "Make the changes, then `open` the new file." if submission.go_ahead else "`wait` for the person's answer."
    return EchoAnswer(
        submission=submissions.brief(submission), summary=request.summary, highlighted=texts or None, next=step
    )
