from collections.abc import Hashable

from api import paging
from api.call import Call
from meshcue.contract.operations.submissions import SubmissionEntry, SubmissionsAnswer, SubmissionsInput
from reviews.activity import events
from reviews.feedback import submissions
from reviews.projects import versions
from reviews.sources import proposals, storing


def stamp(call: Call, request: SubmissionsInput) -> tuple[str, Hashable]:
    return call.caller.key, (events.latest_public(call.project), storing.visible_to(call.caller, call.project))


def handle(call: Call, request: SubmissionsInput) -> SubmissionsAnswer:
    found = submissions.of(call.project).defer("frozen_marks", "answers__frozen_marks").reverse()
    if request.version:
        found = found.filter(version=versions.find(call.project, request.version))
    sees_source = storing.visible_to(call.caller, call.project)
    listed = list(found[paging.window(request)])
    labels = submissions.labels_in(listed)
    entries = [
        SubmissionEntry(
            **vars(submissions.brief(submission)),
            sent=submission.sent,
            yours=bool(call.caller.person and submission.author_id == call.caller.person.pk),
            note=submission.note or None,
            labels=labels[submission.pk],
            echo=submission.echo or None,
            echo_regions=submission.echo_regions or None,
            replied_to=[reply["mark"] for reply in submission.frozen_replies],
            parameters=proposals.sent_with(submission) if sees_source else None,
            echo_answered=submission.echo_answered,
        )
        for submission in listed
    ]
    return SubmissionsAnswer(submissions=entries, more=paging.more(request, found.count()))
