import json
import subprocess
import sys
from pathlib import Path

import pytest
from websockets.sync.client import connect

from meshcue import public_url
from tests.people.conftest import publish
from tests.people.tls_proxy import TlsProxy
from tests.servers import Server, refused
from tests.teams import Team, Visitor


@pytest.fixture(scope="module")
def proxy(tmp_path_factory):
    with TlsProxy(tmp_path_factory.mktemp("proxy")) as running:
        yield running
        running.shutdown()


@pytest.fixture(scope="module")
def team(proxy, tmp_path_factory):
    settings = {"MESHCUE_PUBLIC_URL": f"{proxy.url}/", "MESHCUE_SECRET_KEY": "0123456789abcdef" * 4}
    server = Server(tmp_path_factory.mktemp("home"), **settings).start()
    proxy.upstream_port = server.port
    try:
        yield Team(server, url=proxy.url, tls=proxy.trusting)
    finally:
        server.stop()


def test_pages_come_with_secure_cookies_and_hsts(team):
    assert all(cookie["secure"] for cookie in team.admin.cookies.values())
    assert "max-age=31536000" in team.admin.get("/").headers["Strict-Transport-Security"]
    assert not (team.server.home / "secret_key").exists()


def test_links_name_the_public_url_and_sockets_pass(team, proxy):
    opened = publish(team.admin)
    project = opened["project"]
    links = [opened, team.admin.phone(), team.admin.upload_url(), team.server.local.invite(project=project)]
    assert all(link["url"].startswith(f"{proxy.url}/") for link in links)
    options = {"origin": proxy.url, "additional_headers": {"Cookie": team.admin.cookie_header}, "ssl": proxy.trusting}
    with connect(f"wss{proxy.url[5:]}/ws/projects/{project}?after=0", proxy=None, **options) as socket:
        assert json.loads(socket.recv(timeout=10))["type"] in ("event", "presence")


def test_clients_work_on_loopback_and_through_the_proxy(team, proxy):
    assert team.server.cli("inspect")["caller"]["name"] == "agent"
    remote = {"MESHCUE_URL": proxy.url, "MESHCUE_TOKEN": team.admin.make_token("far").token}
    assert team.server.cli("inspect", SSL_CERT_FILE=str(proxy.certificate), **remote)["caller"]["name"] == "far"
    assert team.server.cli("--no-browser")["url"] == f"{proxy.url}/"


def test_a_page_in_plain_http_leads_to_the_public_url(team, proxy):
    assert Visitor(team.server).get("/p/bracket").location == f"{proxy.url}/p/bracket"


def test_another_site_is_refused(team):
    with refused("FORBIDDEN"):
        team.admin.json("POST", "/phone", "{}", {"Origin": "https://elsewhere.test"})


def test_forwarded_headers_count_only_from_a_trusted_proxy(team):
    direct = Visitor(team.server, address="127.0.0.8")
    direct.headers["X-Forwarded-Proto"] = "https"
    with refused("FORBIDDEN", saying="MESHCUE_TRUSTED_PROXIES"):
        direct.inspect()


def test_guesses_are_counted_by_the_client_that_the_proxy_saw(team):
    guesser = team.visitor(address="127.0.0.8")
    for attempt in range(5):
        guesser.headers["X-Forwarded-For"] = f"127.0.1.{attempt}"
        status = guesser.sign_in("chief", "wrong").status
    assert status == 429
    assert team.visitor(address="127.0.0.9").sign_in("chief").status == 302


def test_djangos_deployment_check_is_clean(team):
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "check", "--deploy", "--fail-level=DEBUG"]
    checked = subprocess.run(command, env=team.server.env, capture_output=True, text=True)
    assert (checked.stdout, checked.stderr) == ("System check identified no issues (0 silenced).\n", "")


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        (" HTTPS://Review.Example.com:443/ ", "https://review.example.com"),
        ("http://bü.test:81", "http://xn--b-eha.test:81"),
    ],
)
def test_a_public_url_is_spelled_as_a_browser_does(typed, origin):
    assert public_url.origin(typed) == origin


@pytest.mark.parametrize(
    "setting",
    [{"MESHCUE_PUBLIC_URL": "https://example.com/review"}, {"MESHCUE_OIDC_ISSUER": "http://id.example.com"}],
)
def test_a_setting_that_cannot_work_is_named(folder, setting):
    assert next(iter(setting)) in folder.cli("serve", status=1, **setting)["error"]["message"]
