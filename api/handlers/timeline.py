from api import paging
from api.call import Call
from meshcue.contract.operations.timeline import TimelineAnswer, TimelineInput
from reviews.activity import timeline


def handle(call: Call, request: TimelineInput) -> TimelineAnswer:
    events = timeline.of(call.project)
    moments = timeline.tell(call.project, list(events[paging.window(request)]))
    return TimelineAnswer(moments=moments, more=paging.more(request, events.count()))
