from unittest.mock import ANY

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from tests.servers import Browser, eventually, next_event
from tests.stl_builder import box


@pytest.fixture
def guest(review):
    review.publish()
    return review.guest()


def test_a_page_catches_up_from_a_number_and_then_hears_at_once(review, guest):
    seen = review.agent.status()["event"]
    review.publish(box(11), activate=False)
    with guest.socket(review.project, f"?after={seen}") as page:
        missed = next_event(page)
        assert (missed["number"], missed["kind"], missed["version"]) == (seen + 1, "published", "v2")
        review.agent.activate(version="v2")
        assert next_event(page)["kind"] == "activated"


def test_anothers_unsent_mark_is_not_announced(review, guest):
    with guest.socket(review.project, f"?after={review.agent.status()['event']}") as page:
        review.send()
        assert next_event(page)["kind"] == "submitted"


def test_presence_follows_the_socket_and_a_live_page_survives_unlock(review, guest):
    with guest.socket(review.project) as page:
        page.send('{"version": "v1", "loaded": true}')
        eventually(lambda: review.agent.status()["page_loaded"])
        assert review.agent.status()["present"] == [{"id": ANY, "name": "Guest", "version": "v1"}]
        assert review.agent.unlock() == {"cleared": 1}
        eventually(lambda: review.agent.status()["page_loaded"])
        assert review.publish(box(11))["page_open"]
        assert not review.agent.status()["page_loaded"]
    eventually(lambda: not review.agent.status()["present"])


@pytest.mark.parametrize("origin", ["http://evil.test", "http://127.0.0.1:1", None])
def test_another_site_cannot_open_a_socket(review, guest, origin):
    with pytest.raises(InvalidStatus, match="403"):
        guest.socket(review.project, origin=origin)


def test_a_stranger_and_an_outsider_hear_nothing(review, guest, server, outsider):
    for browser, project, code in ((Browser(server), review.project, 4401), (guest, "elsewhere", 4404)):
        with browser.socket(project, "?after=0") as page, pytest.raises(ConnectionClosed) as closed:
            page.recv(timeout=10)
        assert closed.value.rcvd.code == code
