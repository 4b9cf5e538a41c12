import json
import os
import re
import shlex
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from meshcue.home import identity_proof
from tests.history.inside import in_django
from tests.servers import Browser, Folder, eventually
from tests.stl_builder import box


def test_clients_start_one_server_that_outlives_them_and_keeps_its_port(folder):
    clients = [folder.spawn("inspect") for _ in range(3)]
    assert [json.loads(client.communicate()[0])["caller"]["kind"] for client in clients] == ["agent"] * 3
    first = folder.record()
    assert "already running" in folder.cli("serve", status=1)["error"]["message"]
    assert folder.cli("stop") == {"stopped": True}
    assert folder.cli("stop") == {"stopped": False}
    assert f":{first['port']}/join/" in folder.cli("--no-browser")["url"]
    assert folder.record()["pid"] != first["pid"]


@pytest.fixture
def stranger(folder):
    """Another program on the port that the data folder remembers."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            listener.heard.append(str(self.headers) + self.path)
            body = json.dumps({"version": "9.0.0", "proof": listener.prove(self.path.partition("challenge=")[2])})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(body.encode())

    listener = HTTPServer(("127.0.0.1", 0), Handler)
    listener.heard, listener.prove = [], lambda challenge: "made up"
    threading.Thread(target=listener.serve_forever, daemon=True).start()
    folder.home.mkdir()
    (folder.home / "token").write_text("the-local-token")
    (folder.home / "server.json").write_text(json.dumps({"port": listener.server_port, "pid": 0, "running": True}))
    yield listener
    listener.shutdown()
    listener.server_close()


def test_a_stranger_on_our_port_never_gets_the_token(folder, stranger):
    assert folder.cli("projects") == {"projects": []}
    assert folder.record()["port"] != stranger.server_port
    assert stranger.heard
    assert "the-local-token" not in "".join(stranger.heard)


def test_a_server_of_another_release_is_named(folder, stranger):
    stranger.prove = lambda challenge: identity_proof("the-local-token", challenge, stranger.server_port)
    error = folder.cli("projects", status=1)["error"]
    assert (error["code"], "9.0.0" in error["message"]) == ("SERVER_RELEASE", True)


def test_a_folder_from_a_newer_release_is_refused(folder):
    folder.cli("token", "--name", "early")
    release = (folder.home / "release").read_text()
    (folder.home / "release").write_text("99.0.0")
    assert "newer" in folder.cli("projects", status=1)["error"]["message"]
    (folder.home / "release").write_text(release)
    folder.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('reviews', '9999', '2099-01-01')")
    assert "newer" in folder.cli("serve", status=1)["error"]["message"]


def test_stop_spares_an_open_review_unless_forced(own_server):
    server = own_server()
    browser = Browser(server)
    browser.join(server.local.open(project="busy", file=[server.local.upload(box(), "box.stl")])["url"])
    with browser.socket("busy"):
        eventually(lambda: server.local.status(project="busy")["present"])
        assert server.cli("stop", status=1)["error"]["code"] == "REVIEW_BUSY"
        assert server.cli("stop", "--force", MESHCUE_URL="http://127.0.0.1:1") == {"stopped": True}
    assert server.process.wait(10) == 0


def test_a_forced_stop_ends_a_server_that_does_not_answer(own_server):
    server = own_server()
    server.process.send_signal(signal.SIGSTOP)
    assert server.cli("stop", "--force") == {"stopped": True}
    assert server.process.wait(10) == -signal.SIGKILL


@pytest.mark.parametrize("remote", [False, True])
def test_the_wait_command_runs_anywhere_and_outlives_a_restart(own_server, tmp_path, remote):
    server = own_server()
    (tmp_path / "box.stl").write_bytes(box())
    token = server.rest("far away").token
    settings = {"MESHCUE_URL": server.url, "MESHCUE_TOKEN": token} if remote else {}
    command = server.cli("open", "--project", "It's 支架", tmp_path / "box.stl", **settings)["wait_command"]
    assert token not in command
    person = server.rest("reviewer", "--reviewer")
    (tmp_path / "meshcue.py").write_text("raise SystemExit('not this one')")
    with subprocess.Popen(
        shlex.split(command), env={"PATH": os.defpath}, cwd=tmp_path, stdout=subprocess.PIPE
    ) as waiting:
        try:
            eventually(lambda: person.status(project="It's 支架")["notifier"]["listening"])
            server.kill()
            # Longer than the retries of one request.
            with pytest.raises(subprocess.TimeoutExpired):
                waiting.wait(2.5)
            server.start(server.port)
            person.submit(project="It's 支架", note="After the restart")
            assert json.loads(waiting.communicate(timeout=20)[0])["submission"]["id"] == 1
        finally:
            waiting.kill()
    assert waiting.returncode == 0


def replay_migrations(home):
    from django.core.management import call_command

    call_command("migrate", verbosity=0)


def contents(folder):
    tables = "FROM sqlite_master AS t, {}(t.name) AS p WHERE t.type = 'table'"
    queries = (
        f'SELECT t.name, p.name, p.type, p."notnull", p.dflt_value, p.pk {tables.format("pragma_table_info")}',
        f'SELECT t.name, p."from", p."table", p."to" {tables.format("pragma_foreign_key_list")}',
        f'SELECT t.name, p."unique", p.partial, (SELECT group_concat(name) FROM pragma_index_info(p.name)) '
        f"{tables.format('pragma_index_list')}",
        "SELECT app, name FROM django_migrations",
        "SELECT app_label, model FROM django_content_type",
    )
    constraints = [
        re.findall(r'CONSTRAINT "(\w+)"', sql or "") for (sql,) in folder.sql("SELECT sql FROM sqlite_master")
    ]
    return [sorted(folder.sql(query)) for query in queries], sorted(name for names in constraints for name in names)


def test_a_new_database_is_what_the_migrations_would_make(tmp_path):
    made, replayed = (Folder(tmp_path / name, DATABASE_URL="") for name in ("made", "replayed"))
    made.cli("token", "--name", "first")
    in_django(replayed.home, replay_migrations)
    assert contents(made) == contents(replayed)
