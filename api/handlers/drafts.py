from collections.abc import Hashable

from api import paging
from api.call import Call
from meshcue.contract.operations.drafts import DraftsAnswer, DraftsInput
from reviews.feedback import marks, tracking
from reviews.people import trust
from reviews.people.access import require_person
from reviews.projects import versions


def stamp(call: Call, request: DraftsInput) -> tuple[str, Hashable]:
    """All who may see drafts, and have none of their own, see the same."""
    is_trusted = trust.is_trusted(require_person(call.caller))
    alike = is_trusted and not marks.has_unsent(call.caller, call.project)
    return "" if alike else call.caller.key, (call.project.last_event, call.project.changed, is_trusted)


def handle(call: Call, request: DraftsInput) -> DraftsAnswer:
    version = versions.find(call.project, request.version)
    found = marks.others_unsent(call.caller, version)
    described = tracking.describe(found[paging.window(request)], version, geometry=request.geometry)
    more = paging.more(request, found.count(), version=version.name)
    return DraftsAnswer.model_validate({"version": version.name, "marks": described, "more": more})
