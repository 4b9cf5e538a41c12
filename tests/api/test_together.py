"""Several people, or several pages of one person, in one project at once."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

import pytest
from websockets.exceptions import ConnectionClosed

from tests.servers import Browser, RefusedError, eventually, refused
from tests.stl_builder import box


@pytest.fixture(autouse=True)
def published(review):
    review.publish(units="mm")


def at_once(calls):
    with ThreadPoolExecutor(len(calls)) as threads:
        return list(threads.map(lambda call: call(), calls))


def next_of(page, *types):
    while (message := json.loads(page.recv(timeout=10)))["type"] not in types:
        pass
    return message


def look(page, x):
    page.send(json.dumps({"type": "look", "view": {"camera": {"position": [x, 0, 0], "target": [0, 0, 0]}}}))


def follow(page, person):
    page.send(json.dumps({"type": "follow", "person": person}))


def show(review, page, name):
    """Gives the person's id."""
    page.send('{"version": "v1", "loaded": true}')
    shown = {"name": name, "version": "v1"}.items()
    return eventually(lambda: [one["id"] for one in review.agent.status()["present"] if one.items() >= shown])[0]


def test_a_follower_gets_the_last_view_and_nobody_else_gets_any(review):
    ada, ben, eve = (review.guest(name).socket(review.project) for name in ("Workshop", "Ben", "Eve"))
    with ada, ben, eve:
        leader = show(review, ada, "Workshop")
        event = review.agent.status()["event"]
        follow(ben, leader)
        assert next_of(ada, "followed")["followers"] == 1
        for x in range(1, 301):
            look(ada, x)
        seen = [next_of(ben, "view")]
        while seen[-1]["view"]["camera"]["position"][0] != 300:
            seen.append(next_of(ben, "view"))
        assert len(seen) < 150
        assert (seen[-1]["person"], seen[-1]["version"], review.agent.status()["event"]) == (leader, "v1", event)
        follow(ben, None)
        assert next_of(ada, "followed")["followers"] == 0
        look(ada, 301)
        review.send()
        assert [next_of(page, "view", "event")["type"] for page in (ben, eve)] == ["event"] * 2


def test_following_outlasts_the_leaders_reload_and_ends_with_the_followers_page(review):
    ada = review.guest("Workshop")
    with review.guest("Ben").socket(review.project) as ben:
        with ada.socket(review.project) as first:
            leader = show(review, first, "Workshop")
            follow(ben, leader)
            next_of(first, "followed")
        with ada.socket(review.project) as second:
            assert next_of(second, "followed")["followers"] == 1
            assert show(review, second, "Workshop") == leader
            ben.close()
            assert next_of(second, "followed")["followers"] == 0


def test_a_view_does_not_leave_its_project(review, agent):
    elsewhere = f"other-{review.project}"
    agent.open(project=elsewhere, file=[agent.upload(box(), "box.stl")])
    eve = Browser(agent.server)
    eve.join(agent.invite(project=elsewhere)["url"], "Eve")
    with review.guest("Workshop").socket(review.project) as ada, eve.socket(elsewhere) as outside:
        follow(outside, show(review, ada, "Workshop"))
        outside.send('{"version": "v1", "loaded": true}')
        eventually(lambda: agent.status(project=elsewhere)["page_loaded"])
        review.send()
        assert next_of(ada, "followed", "event")["type"] == "event"


def test_a_malformed_view_closes_the_socket(review):
    with review.guest().socket(review.project) as page:
        page.send('{"type": "look", "view": {"camera": "here"}}')
        with pytest.raises(ConnectionClosed) as closed:
            next_of(page)
    assert closed.value.rcvd.code == 4422


def test_people_see_an_unsent_mark_at_once_and_an_agent_never(review):
    with review.guest("Workshop").socket(review.project) as page:
        show(review, page, "Workshop")
        review.pin(note="Too thin?")
        told = next_of(page, "drafts", "event")
        (draft,) = review.teammate.drafts(geometry=True)["marks"]
        assert told == {"type": "drafts", "version": "v1", "mark": draft}
        review.person.delete_mark(mark=review.pin()["label"])
        assert ["mark" in next_of(page, "drafts") for _ in range(2)] == [True, False]
    assert (draft["author"], draft["note"], draft["state"]) == ("reviewer", "Too thin?", "unsent")
    assert review.person.drafts()["marks"] == []
    with refused("FORBIDDEN"):
        review.agent.drafts()


def test_marks_and_replies_made_at_once_are_all_kept(review):
    callers = [review.person, review.teammate, review.agent] * 4
    made = at_once([partial(caller.mark, point=[5, 5, 10]) for caller in callers])
    assert sorted(answer["mark"]["label"] for answer in made) == list("ABCDEFGHIJKL")
    assert {sent["submission"]["id"] for sent in at_once([review.person.submit, review.teammate.submit])} == {1, 2}
    states = ["open", "open", "addressed"] * 4
    at_once([partial(who.reply, mark="A", text=str(n), state=states[n]) for n, who in enumerate(callers)])
    mark = review.agent.marks()["marks"][0]
    assert sorted(int(reply["text"]) for reply in mark["thread"]) == list(range(12))
    assert mark["state"] == mark["thread"][-1]["state"]


def test_notes_written_at_once_from_the_same_text_are_all_kept(review):
    review.pin(note="Start")
    edit = partial(review.person.edit_mark, mark="A", earlier_note="Start")
    at_once([partial(edit, note=f"Tab {number}") for number in range(6)])
    edit(note="Tab 3")
    note = edit(note="Start", point=[10, 5, 5])["mark"]["note"]
    assert sorted(note.split("\n\n")) == [f"Tab {number}" for number in range(6)]
    with refused("CONFLICT", saying="too long"):
        edit(note="x" * 4000)


def test_a_move_and_a_change_of_kind_at_once_never_undo_each_other(review):
    def edit(label, **fields):
        with suppress(RefusedError):
            return review.person.edit_mark(mark=label, **fields)

    for _ in range(8):
        label = review.pin()["label"]
        moved, reshaped = at_once([partial(edit, label, point=[10, 5, 5]), partial(edit, label, kind="region")])
        mark = review.person.marks(state="unsent")["marks"][-1]
        assert (mark["normal"] == [1, 0, 0], mark["kind"] == "region") == (bool(moved), bool(reshaped))


def test_a_stale_page_cannot_hit_the_mark_made_after_a_deleted_one(review):
    ada = review.guest("Workshop")
    with ada.socket(review.project) as first, ada.socket(review.project) as second:
        for page in (first, second):
            follow(page, show(review, page, "Workshop"))
        for page in (first, second):
            next_of(page, "followed")
        pin = partial(ada.mark, project=review.project, point=[5, 5, 10])
        ada.delete_mark(project=review.project, mark=pin()["mark"]["label"])
        assert pin()["mark"]["label"] == "B"


def test_a_replaced_requirement_stays_in_the_thread(review):
    review.send()
    review.person.reply(mark="A", requirement={"quantity": "thickness", "min": 2, "max": 3})
    thread = review.teammate.reply(mark="A", requirement={"quantity": "thickness", "min": 4})["mark"]["thread"]
    assert thread[-1]["text"] == "Set the requirement: thickness from 4 mm. It was: thickness from 2 up to 3 mm."


def test_an_agent_cannot_retract_a_mark_that_a_person_has_answered(review):
    review.agent.mark(point=[5, 5, 10], note="Is this side seen?")
    review.person.reply(mark="A", text="Yes, keep it smooth")
    with refused("CONFLICT"):
        review.agent.retract(mark="A")
