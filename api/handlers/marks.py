from api import paging
from api.call import Call
from meshcue.contract.operations.marks import MarksAnswer, MarksInput
from reviews import marks, versions
from reviews.models import Mark


def handle(call: Call, request: MarksInput) -> MarksAnswer:
    version = versions.find(call.project, request.version)
    found = (
        version.marks.filter(state=request.state) if request.state else version.marks.exclude(state=Mark.State.UNSENT)
    )
    if request.state == "unsent":
        found = found.filter(author_key=call.caller.key)
    return MarksAnswer(
        version=version.name,
        marks=[marks.describe(mark) for mark in found[paging.window(request)]],
        more=paging.more(request, found.count(), version=version.name),
    )
