"""An answer that the server keeps is never given after a change, nor to someone whose own would differ."""

import io

from PIL import Image

from tests.servers import refused
from tests.stl_builder import box


def notes(answer):
    return [mark.get("note") for mark in answer["marks"]]


def test_lists_follow_every_change(review):
    review.publish()
    for state in (None, "open"):
        assert notes(review.teammate.marks(**{"state": state} if state else {})) == []
    review.pin(note="first")
    assert notes(review.person.marks(state="unsent")) == notes(review.teammate.drafts()) == ["first"]
    assert notes(review.teammate.marks(state="unsent")) == notes(review.person.drafts()) == []
    review.person.edit_mark(mark="A", note="second")
    assert notes(review.person.marks(state="unsent")) == notes(review.teammate.drafts()) == ["second"]
    review.person.submit()
    assert notes(review.teammate.marks()) == notes(review.teammate.marks(state="open")) == ["second"]
    assert [who.submissions()["submissions"][0]["yours"] for who in (review.person, review.teammate)] == [True, False]
    review.agent.read()
    assert review.person.submissions()["submissions"][0]["status"] == "read"
    review.agent.reply(mark="A", text="Done", state="addressed")
    assert review.teammate.marks()["marks"][0]["state"] == "addressed"
    review.publish(box(12))
    assert review.teammate.marks()["version"] == "v2"


def test_a_kept_answer_is_not_given_to_an_outsider(review, outsider):
    review.publish()
    review.agent.marks()
    with refused("NOT_FOUND"):
        outsider.marks(project=review.project)


def test_a_signed_address_is_not_shared(review):
    review.publish()
    Image.new("RGB", (4, 4)).save(picture := io.BytesIO(), "PNG")
    review.pin(attachment=review.person.rest.upload(picture.getvalue(), "photo.png"))
    review.person.submit()
    first, second = (who.marks()["marks"][0]["attachment"]["url"] for who in (review.person, review.teammate))
    assert first != second
