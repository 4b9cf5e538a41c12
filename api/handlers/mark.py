from api.call import Call
from meshcue.contract.anchors import SurfaceAnchor
from meshcue.contract.marks import MarkAnswer
from meshcue.contract.operations.mark import MarkInput
from reviews import marks, places, versions
from reviews.models import Version


def prepare(call: Call, request: MarkInput) -> tuple[Version, SurfaceAnchor]:
    version = versions.find(call.project, request.version)
    return version, places.locate(version, request, version_named=bool(request.version))


def handle(call: Call, request: MarkInput, located: tuple[Version, SurfaceAnchor]) -> MarkAnswer:
    version, anchor = located
    mark = marks.create(call.caller, call.project, version, request, anchor)
    return MarkAnswer(mark=marks.describe(mark))
