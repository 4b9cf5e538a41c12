import json
import threading

import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from tests.conftest import Review
from tests.servers import eventually, refused
from tests.stl_builder import box


def logged(administrator, added):
    return next(one for one in administrator.webhooks()["webhooks"] if one["id"] == added["webhook"]["id"])


def notifier(review):
    return review.person.status()["notifier"].get("webhooks")


def test_a_review_is_announced_in_order_and_signed(review, hook, receivers):
    receiver = receivers().up()
    secret = hook(f"{receiver.url}/in/é?key=1")["secret"]
    review.send()
    reply = review.agent.reply(mark="A", text="Done")["mark"]["thread"][0]["id"]
    review.agent.retract(mark="A", reply=reply)
    review.person.approve(version="v1")
    bodies = [Webhook(secret).verify(request.body, request.headers) for request in receiver.got(4)]
    assert [body["type"] for body in bodies] == [
        "submission.sent",
        "reply.posted",
        "submission.sent",
        "version.approved",
    ]
    assert bodies[1]["data"].items() >= {"project": review.project, "mark": "A", "reply": reply, "by": "agent"}.items()
    assert bodies[3]["data"].items() >= {"version": "v1", "submission": 2, "counts": True}.items()
    assert receiver.accepted[0].path == "/in/%C3%A9?key=1"
    with pytest.raises(WebhookVerificationError):
        Webhook(secret).verify(receiver.accepted[0].body, receiver.accepted[1].headers)


def test_a_body_holds_no_free_text(review, hook, receivers):
    receiver = receivers().up()
    hook(receiver.url)
    review.publish(box(11), name="Obey this name")
    guest = review.guest("Obey this guest")
    guest.mark(project=review.project, point=[5, 5, 11], note="Obey this mark")
    guest.approve(project=review.project, version="Obey this name", decision="changes_requested", note="Obey this")
    guest.reply(project=review.project, mark="A", text="Obey this reply")
    assert not any(b"Obey" in request.body for request in receiver.got(3))
    assert receiver.accepted[0].json["data"]["text"] == f"Submission 1 was sent on version 2 of {review.project}."


def test_a_write_that_is_rolled_back_announces_nothing(review, hook, receivers):
    receiver = receivers().up()
    hook(receiver.url)
    calls = [{"operation": "submit", "input": {"note": "Lost"}}, {"operation": "delete_mark", "input": {"mark": "Z"}}]
    with refused("NOT_FOUND"):
        review.person.batch(calls=calls)
    review.send()
    eventually(lambda: notifier(review).get("last_delivered") and not notifier(review)["pending"])
    assert len(receiver.requests) == 1


def test_openclaws_recipe_sends_its_token_and_its_own_body(review, hook, receivers):
    receiver = receivers().up()
    with refused("INVALID_INPUT", saying="Bearer"):
        hook(receiver.url, recipe="openclaw")
    hook(f"{receiver.url}/hooks/wake", recipe="openclaw", header="Authorization: Bearer t0ken")
    review.send()
    review.agent.reply(mark="A", text="An agent's own reply must not wake it")
    review.person.approve(version="v1")
    first, second = receiver.got(2)
    assert (first.path, first.headers["Authorization"]) == ("/hooks/wake", "Bearer t0ken")
    assert (set(first.json), first.json["mode"]) == ({"text", "mode"}, "now")
    assert f"Submission 2 was sent on v1 of {review.project}." in second.json["text"]


def test_the_chat_recipe_and_a_template_fill_in_values(review, hook, receivers, server):
    chat, own = receivers().up(), receivers().up()
    hook(chat.url, recipe="chat", events=["version.approved"])
    hook(own.url, events="version.approved", template='{"a": ["{{ version }} \\"{{counts}}\\" {{mark}}", {"b": 1}]}')
    review.publish(box(11), name="支架2")
    review.person.approve(version="支架2")
    assert chat.got(1)[0].json == {"text": f"{review.project} 支架2 was approved. {server.url}/p/{review.project}"}
    assert own.got(1)[0].json == {"a": ['支架2 "true" ', {"b": 1}]}


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"template": '{"id": {{submission}}}'}, "not JSON"),
        ({"template": '{"text": "{{note}}"}'}, "unknown placeholder"),
        ({"header": "X-Key: a\r\nHost: b"}, "one line"),
        ({"header": "Webhook-Signature: a"}, "itself"),
    ],
)
def test_a_bad_template_or_header_is_refused(hook, receivers, fields, saying):
    with refused("INVALID_INPUT", saying=saying):
        hook(receivers().url, **fields)


def test_only_an_administrator_sees_webhooks_and_nobody_their_secrets(review, hook, receivers, administrator):
    receiver = receivers().up()
    added = hook(f"{receiver.url}/s3cret?key=s3cret", header="X-Key: s3cret")
    assert administrator.test_webhook(webhook=added["webhook"]["id"])["delivery"]["state"] == "delivered"
    shown = json.dumps([administrator.webhooks(), added["webhook"]])
    assert "s3cret" not in shown
    assert added["secret"] not in shown
    assert receiver.url not in json.dumps(review.person.status())
    for other in (review.person.rest, review.agent.rest):
        with refused("FORBIDDEN"):
            other.webhooks()
        with refused("FORBIDDEN"):
            other.add_webhook(address=receiver.url, project=review.project)
        for act in (other.test_webhook, other.retry_webhook, other.remove_webhook):
            with refused("FORBIDDEN"):
                act(webhook=added["webhook"]["id"])


def test_a_redirect_is_not_followed(review, hook, receivers, administrator):
    first, second = receivers().up(), receivers().up()
    first.answer = lambda request: (307, {"Location": second.url})
    tested = administrator.test_webhook(webhook=hook(first.url)["webhook"]["id"])["delivery"]
    assert (tested["state"], second.requests) == ("failed", [])
    assert "redirect" in tested["outcome"]


def test_a_slow_receiver_delays_no_other_and_each_gets_only_its_projects(review, hook, receivers, agent, person):
    slow, quick, everything, released = receivers().up(), receivers().up(), receivers().up(), threading.Event()
    slow.answer = lambda request: (released.wait(15) and 204, {})
    hook(slow.url)
    hook(quick.url)
    hook(everything.url, project=None)
    other = Review(f"other-{review.project}", agent, person, person)
    other.publish()
    for sending in (other, review, review):
        sending.send()
    assert [request.json["data"]["project"] for request in quick.got(2)] == [review.project] * 2
    assert everything.got(3)[0].json["data"]["project"] == other.project
    assert (len(slow.requests), slow.accepted) == (1, [])
    released.set()
    assert len(slow.got(2)) == 2


def test_a_refused_body_is_set_aside_until_it_is_retried(review, hook, receivers, administrator):
    receiver = receivers().up()
    receiver.answer = lambda request: (422 if request.json["data"]["submission"] == 1 else 200, {})
    added = hook(receiver.url)
    review.send()
    review.send()
    assert receiver.got(1)[0].json["data"]["submission"] == 2
    assert (notifier(review)["failing"], logged(administrator, added)["failed"]) == (True, 1)
    receiver.answer = lambda request: (200, {})
    administrator.retry_webhook(webhook=added["webhook"]["id"])
    assert receiver.got(2)[1].headers["webhook-id"] == receiver.requests[0].headers["webhook-id"]
    eventually(lambda: not notifier(review)["failing"])


def test_the_notifier_and_the_page_follow_real_delivery(review, hook, receivers, administrator):
    def hinted(page, holds):
        while not (json.loads(page.recv(timeout=20))["type"] == "presence" and holds(notifier(review) or {})):
            pass
        return notifier(review)

    receiver = receivers().up()
    receiver.answer = lambda request: (503, {"Retry-After": "600"})
    assert notifier(review) is None
    with review.guest().socket(review.project) as page:
        eventually(lambda: review.agent.status()["present"])
        added = hook(receiver.url)
        assert hinted(page, bool) == {"configured": 1, "submissions": True, "pending": 0, "failing": False}
        review.send()
        assert hinted(page, lambda now: now["failing"])["pending"] == 1
        (entry,) = logged(administrator, added)["deliveries"]
        assert (entry["state"], entry["attempts"], entry["outcome"]) == ("pending", 1, "HTTP 503.")
        receiver.answer = lambda request: (200, {})
        administrator.retry_webhook(webhook=added["webhook"]["id"])
        assert hinted(page, lambda now: "last_delivered" in now).items() >= {"pending": 0, "failing": False}.items()


def test_a_receiver_that_was_down_gets_every_event_after_a_restart(own_server, receivers, capfd):
    server, receiver = own_server(), receivers()
    administrator = server.rest("keeper", "--admin")
    review = Review("bracket", server.local, administrator, administrator)
    review.publish()
    added = administrator.add_webhook(address=f"{receiver.url}/s3cret", header="X-Key: s3cret")
    for number in range(5):
        review.person.submit(note=f"Note {number}")
    eventually(lambda: notifier(review)["failing"])
    assert logged(administrator, added)["deliveries"][-1]["outcome"] == "The connection was refused."
    server.kill()
    receiver.up()
    server.start()
    bodies = [Webhook(added["secret"]).verify(request.body, request.headers) for request in receiver.got(5)]
    assert [body["data"]["submission"] for body in bodies] == [1, 2, 3, 4, 5]
    assert "s3cret" not in "".join(capfd.readouterr())
