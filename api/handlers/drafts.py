from api import paging
from api.call import Call
from meshcue.contract.operations.drafts import DraftsAnswer, DraftsInput
from reviews.feedback import marks, tracking
from reviews.projects import versions


def handle(call: Call, request: DraftsInput) -> DraftsAnswer:
    version = versions.find(call.project, request.version)
    found = marks.others_unsent(call.caller, version)
    described = tracking.describe(found[paging.window(request)], version, geometry=request.geometry)
    more = paging.more(request, found.count(), version=version.name)
    return DraftsAnswer.model_validate({"version": version.name, "marks": described, "more": more})
