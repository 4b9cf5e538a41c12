from api import attachments, paging
from api.call import Call
from meshcue.contract.operations.marks import MarksAnswer, MarksInput
from reviews.feedback import carrying, tracking
from reviews.projects import versions
from reviews.projects.lineage import Lineage


def is_quick(call: Call, request: MarksInput) -> bool:
    return request.state == "unsent" or tracking.is_settled(versions.find(call.project, request.version))


def handle(call: Call, request: MarksInput) -> MarksAnswer:
    version = versions.find(call.project, request.version)
    if request.state == "unsent":
        found = version.marks.filter(author_key=call.caller.key)
    else:
        tracking.settle(version, call.running)
        found = carrying.marks_on(version, Lineage.of(call.project))
    if request.state:
        found = found.filter(state=request.state)
    return MarksAnswer(
        version=version.name,
        marks=attachments.offered(
            call, tracking.describe(found[paging.window(request)], version, geometry=request.geometry)
        ),
        more=paging.more(request, found.count(), version=version.name),
    )
