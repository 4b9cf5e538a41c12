"""Signed addresses for the reference pictures of the marks in an answer."""

from collections.abc import Sequence
from typing import TypeVar

from api import downloads
from api.call import Call
from meshcue.contract.feedback.marks import LostMark
from meshcue.contract.names import label_of, number_of
from models3d.compiled import Compiled
from reviews.feedback.attachments import Attachment
from reviews.models import Mark

MarkT = TypeVar("MarkT", bound=LostMark)
_pictures = Compiled(
    lambda project, first, last: Mark.objects.filter(
        project=project, number__gte=first, number__lte=last, attachment__isnull=False
    ).values_list("number", "attachment")
)


def offered(call: Call, marks: Sequence[MarkT]) -> list[MarkT]:
    """A picture's name starts with its mark's label, so that it can be told in a list of pictures."""
    numbers = [number_of(mark.label) for mark in marks]
    found = {}
    for number, stored in _pictures(call.project, min(numbers), max(numbers)) if marks else ():
        label, picture = label_of(number), Attachment.model_validate(stored)
        found[label] = downloads.offer(call, picture.key, f"{label}-{picture.name}", picture.media_type)
    return [
        mark.model_copy(update={"attachment": found[mark.label]}) if mark.label in found else mark for mark in marks
    ]
