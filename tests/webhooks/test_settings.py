import re

from standardwebhooks import Webhook

from tests.teams import LoggedServer, Team

PAGE = "/settings/webhooks/"


def test_an_administrator_manages_webhooks_on_the_page_and_nobody_else_does(tmp_path, receivers, request):
    server, receiver = LoggedServer(tmp_path / "home").start(), receivers().up()
    request.addfinalizer(server.kill)
    team = Team(server)
    mistyped = team.admin.post(PAGE, address=receiver.url, template='{"<b>": {{text}}}')
    assert (mistyped.status, "not JSON" in mistyped.text, b"<b>" in mistyped.body) == (422, True, False)

    added = team.admin.post(PAGE, address=f"{receiver.url}/s3cret", header="X-Key: s3cret", recipe="chat")
    secret = re.search(r"whsec_[\w+/=]+", added.text)[0]
    assert team.admin.post(f"{PAGE}1/test").location == PAGE
    (tested,) = receiver.got(1)
    assert Webhook(secret).verify(tested.body, tested.headers) == {"text": f"This is a test. {server.url}/"}
    page = team.admin.get(PAGE).text
    assert "HTTP 204" in page
    assert not any(hidden in text for hidden in ("s3cret", secret) for text in (page, server.log))

    for other, status in ((team.member(), 403), (team.visitor(), 401)):
        assert other.get(PAGE).status == status
        assert {other.post(PAGE + path).status for path in ("", "1/test", "1/retry", "1/remove")} <= {401, 403}
    assert len(team.admin.webhooks()["webhooks"]) == 1
    team.admin.post(f"{PAGE}1/remove")
    assert team.admin.webhooks()["webhooks"] == []
