import json
import os
import re
import sqlite3
import subprocess
import sys
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

import pytest

from tests.people.conftest import publish
from tests.servers import BIN, Folder, Rest
from tests.teams import PASSWORD, LoggedServer, Team, Visitor


@pytest.mark.skipif(sys.platform != "linux", reason="it needs a terminal, and a second loopback address")
def test_serving_on_the_lan_shows_a_terminal_the_address_a_qr_code_and_the_set_up_link(tmp_path):
    folder = Folder(tmp_path, MESHCUE_LAN_ADDRESS="127.0.0.2")
    screen, terminal = os.openpty()
    command = [BIN / "meshcue", "serve", "--host", "lan", "--port", "0"]
    with subprocess.Popen(command, env=folder.env, stdout=terminal) as server, os.fdopen(screen, "rb", 0) as output:
        os.close(terminal)
        try:
            shown = b""
            while not (link := re.search(rb"(http://127.0.0.2:\d+)(/join/\S+)\s", shown)):
                shown += output.read(4096)
            assert "█▀" in shown.decode()
            first, second = (Visitor(SimpleNamespace(url=link[1].decode())) for _ in range(2))
            assert first.make_account(link[2].decode(), "chief").location == "/settings/people"
            assert first.get("/settings/people").status == 200
            assert second.make_account(link[2].decode(), "second").status == 410
        finally:
            server.terminate()


def test_a_pipe_gets_the_command_in_place_of_the_link(folder):
    with folder.spawn("serve", "--host", "lan", "--port", 0, MESHCUE_LAN_ADDRESS="127.0.0.2") as server:
        try:
            answer = json.loads(first := server.stdout.readline())
            assert "meshcue admin" in answer["next"]
            assert folder.cli("admin")["url"].startswith(f"{answer['url']}/join/")
        finally:
            server.terminate()
        assert "/join/" not in first + server.stdout.read()


def test_no_secret_reaches_the_log_even_when_its_request_fails(tmp_path):
    server = LoggedServer(tmp_path).start()
    try:
        team = Team(server)
        agent = team.admin.make_token()
        project = publish(agent)["project"]
        invite, ticket = agent.invite(project=project)["url"], agent.upload_url()["url"]
        download = re.search(r'http[^"]+/downloads/[^"]+', json.dumps(agent.export(project=project, format="stl")))[0]
        addresses = [invite, team.account_link(), download]
        team.visitor().post(f"/sign-in?next={quote(urlsplit(invite).path, safe='')}", username=PASSWORD, password="x")
        with closing(sqlite3.connect(tmp_path / "meshcue.sqlite3")) as database:
            for table in ("invite", "token"):
                database.execute(f"ALTER TABLE reviews_{table} RENAME TO lost_{table}")
        failed = [team.visitor().get(url) for url in addresses]
        failed += [
            Rest(server).raw("POST", ticket.removeprefix(server.url), b"x"),
            agent.raw("GET", "/api/v1/projects"),
        ]
        assert [response.status for response in failed] == [500] * 5
    finally:
        server.stop()
    assert server.log.count("no such table") >= 5
    for secret in (agent.token, PASSWORD, *(re.split("[/=]", url)[-1] for url in (*addresses, ticket))):
        assert secret[-20:] not in server.log


def test_starting_loads_no_library_that_only_a_team_or_a_phone_needs(folder):
    script = "import sys, meshcue.asgi, meshcue.urls; print({'authlib', 'requests', 'segno'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], env=folder.env, text=True) == "set()\n"
