from functools import partial

from tests.api.test_together import follow, look, next_of, show
from tests.conftest import Review
from tests.scaled.teams import at_once
from tests.servers import eventually
from tests.webhooks.receiver import Receiver


def reviews_at_each_process(stack, project):
    first, second = (Review(project, *callers, None) for callers in zip(stack.agents, stack.people, strict=True))
    first.publish()
    return first, second


def test_two_senders_deliver_each_event_once_and_in_order(stack, project, request):
    reviews, receiver = reviews_at_each_process(stack, project), Receiver()
    request.addfinalizer(receiver.close)
    administrator = stack.first.rest("keeper", "--admin")
    added = administrator.add_webhook(address=receiver.url, project=project)["webhook"]
    request.addfinalizer(partial(administrator.remove_webhook, webhook=added["id"]))
    sends = [partial(review.person.submit, note="More") for review in reviews * 10]
    at_once(*sends)
    receiver.up()
    at_once(*sends)
    eventually(lambda: not reviews[0].person.status()["notifier"]["webhooks"]["pending"], 60)
    assert [sent.json["data"]["submission"] for sent in receiver.requests] == list(range(1, 41))


def test_a_view_crosses_processes(stack, project):
    first, second = reviews_at_each_process(stack, project)
    with first.guest("Workshop").socket(project) as ada, second.guest("Ben").socket(project) as ben:
        follow(ben, show(first, ada, "Workshop"))
        next_of(ada, "followed")
        look(ada, 7)
        assert next_of(ben, "view")["view"]["camera"]["position"] == [7, 0, 0]


def test_notes_edited_through_two_processes_are_all_kept(stack, project):
    reviews = reviews_at_each_process(stack, project)
    reviews[0].pin()
    edits = [partial(review.person.edit_mark, mark="A", earlier_note="") for review in reviews * 4]
    at_once(*(partial(edit, note=str(number)) for number, edit in enumerate(edits)))
    assert sorted(reviews[0].person.marks(state="unsent")["marks"][0]["note"].split()) == list("01234567")
