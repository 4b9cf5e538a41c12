from collections.abc import Hashable

from django.db.models import QuerySet

from api import attachments, paging
from api.call import Call
from meshcue.contract.operations.marks import MarksAnswer, MarksInput
from reviews.activity import events
from reviews.feedback import carrying, marks, tracking
from reviews.models import Mark
from reviews.projects import versions
from reviews.projects.lineage import Lineage


def stamp(call: Call, request: MarksInput) -> tuple[str, Hashable]:
    if request.state == "unsent":
        return call.caller.key, (call.project.last_event, call.project.changed)
    return "", events.latest_public(call.project, but="read")


def is_quick(call: Call, request: MarksInput) -> bool:
    return request.state == "unsent" or tracking.is_settled(versions.find(call.project, request.version))


def handle(call: Call, request: MarksInput) -> MarksAnswer:
    version = versions.find(call.project, request.version)
    found: QuerySet[Mark] | list[Mark]
    if request.state == "unsent":
        found = marks.all_own_unsent(call.caller, version)
        total = len(found)
    else:
        tracking.settle(version, call.running)
        found = carrying.marks_on(version, Lineage.of(call.project))
        found = found.filter(state=request.state) if request.state else found
        total = found.count()
    described = tracking.describe(found[paging.window(request)], version, geometry=request.geometry)
    more = paging.more(request, total, version=version.name)
    return MarksAnswer(version=version.name, marks=attachments.offered(call, described), more=more)
