from api import attachments
from api.call import Call
from meshcue.contract.feedback.marks import MarkAnswer
from meshcue.contract.operations.mark import MarkInput
from reviews.feedback import marks
from reviews.feedback.attachments import from_upload
from reviews.feedback.pointing import Pointer
from reviews.models import Version
from reviews.projects import versions


def prepare(call: Call, request: MarkInput) -> tuple[Version, marks.Prepared]:
    version = versions.find(call.project, request.version)
    anchors = Pointer(call.caller, call.project, version, request, bool(request.version)).anchors(request.kind)
    picture = from_upload(call.caller, request.attachment) if request.attachment else None
    return version, marks.Prepared(anchors, picture)


def handle(call: Call, request: MarkInput, located: tuple[Version, marks.Prepared]) -> MarkAnswer:
    version, prepared = located
    mark = marks.create(call.caller, call.project, version, request, prepared)
    return MarkAnswer(mark=attachments.offered(call, [marks.describe(mark, geometry=request.geometry)])[0])
