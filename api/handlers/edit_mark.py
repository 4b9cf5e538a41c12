from api.call import Call
from meshcue.contract.anchors import SurfaceAnchor
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.marks import MarkAnswer
from meshcue.contract.operations.edit_mark import EditMarkInput
from reviews import marks, places
from reviews.models import Mark


def prepare(call: Call, request: EditMarkInput) -> tuple[Mark, SurfaceAnchor | None]:
    mark = marks.own_unsent(call.caller, call.project, request.mark)
    if request.version not in (None, mark.version.name):
        cause = f"Mark {mark.label} is on {mark.version.name}, not {request.version}."
        raise MeshCueError(Code.CONFLICT, cause, f"Make a new mark on {request.version}.")
    if not request.has_place:
        return mark, None
    return mark, places.locate(mark.version, request, version_named=bool(request.version))


def handle(call: Call, request: EditMarkInput, prepared: tuple[Mark, SurfaceAnchor | None]) -> MarkAnswer:
    earlier, anchor = prepared
    mark = marks.own_unsent(call.caller, call.project, request.mark)
    if mark != earlier:
        raise MeshCueError(Code.CONFLICT, f"Mark {mark.label} was deleted meanwhile.", "`marks` lists them.")
    marks.edit(call.caller, call.project, mark, request, anchor)
    return MarkAnswer(mark=marks.describe(mark))
