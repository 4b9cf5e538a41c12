"""Signed addresses for the reference pictures of the marks in an answer."""

from collections.abc import Sequence
from typing import TypeVar

from api import downloads
from api.call import Call
from meshcue.contract.feedback.marks import LostMark
from meshcue.contract.names import label_of, number_of
from reviews.feedback.attachments import Attachment

MarkT = TypeVar("MarkT", bound=LostMark)


def offered(call: Call, marks: Sequence[MarkT]) -> list[MarkT]:
    """A picture's name starts with its mark's label, so that it can be told in a list of pictures."""
    rows = call.project.marks.filter(number__in=[number_of(mark.label) for mark in marks], attachment__isnull=False)
    found = {}
    for number, stored in rows.values_list("number", "attachment"):
        label, picture = label_of(number), Attachment.model_validate(stored)
        found[label] = downloads.offer(call, picture.key, f"{label}-{picture.name}", picture.media_type)
    return [mark.model_copy(update={"attachment": found.get(mark.label)}) for mark in marks]
