from typing import cast

from api import attachments
from api.call import Call
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.marks import Kind, MarkAnswer
from meshcue.contract.operations.edit_mark import EditMarkInput
from reviews.feedback import marks, moving
from reviews.feedback.attachments import from_upload
from reviews.feedback.pointing import Pointer
from reviews.models import Mark


def prepare(call: Call, request: EditMarkInput) -> tuple[Mark, marks.Prepared]:
    mark = marks.own_unsent(call.caller, call.project, request.mark)
    if request.version not in (None, mark.version.name):
        cause = f"Mark {mark.label} is on {mark.version.name}, not {request.version}."
        raise MeshCueError(Code.CONFLICT, cause, f"Make a new mark on {request.version}.")
    pointer = Pointer(call.caller, call.project, mark.version, request, bool(request.version))
    kind = cast(Kind, mark.kind)
    anchors = moving.edited_anchors(pointer, mark.anchors, kind, request.kind or kind)
    return mark, marks.Prepared(anchors, from_upload(call.caller, request.attachment) if request.attachment else None)


def handle(call: Call, request: EditMarkInput, located: tuple[Mark, marks.Prepared]) -> MarkAnswer:
    earlier, prepared = located
    mark = marks.own_unsent(call.caller, call.project, request.mark)
    if mark != earlier:
        raise MeshCueError(Code.CONFLICT, f"Mark {mark.label} was deleted meanwhile.", "`marks` lists them.")
    if prepared.anchors and mark.anchors != earlier.anchors:
        # The new shape was worked out from the old one, so saving it would undo the other change.
        raise MeshCueError(Code.CONFLICT, f"Mark {mark.label} was moved or reshaped meanwhile.", "Edit it again.")
    marks.edit(call.caller, call.project, mark, request, prepared)
    return MarkAnswer(mark=attachments.offered(call, [marks.describe(mark, geometry=request.geometry)])[0])
