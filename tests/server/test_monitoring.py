import json
import re

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.servers import Rest, Server, eventually

METRICS_TOKEN = "a-token-for-the-monitor"


@pytest.fixture(scope="module")
def watched(tmp_path_factory):
    home = tmp_path_factory.mktemp("watched")
    settings = {"MESHCUE_LOG_FILE": str(home / "log"), "MESHCUE_LOG_LEVEL": "info"}
    running = Server(home, MESHCUE_METRICS_TOKEN=METRICS_TOKEN, **settings).start()
    yield running
    running.stop()


def logged(server, request_id):
    entries = map(json.loads, (server.home / "log").read_text().splitlines())
    return [entry for entry in entries if entry.get("request") == request_id]


def samples(server):
    text = Rest(server, METRICS_TOKEN).raw("GET", "/metrics").body.decode()
    return [sample for family in text_string_to_metric_families(text) for sample in family.samples]


def test_a_request_is_logged_under_the_id_in_its_answer(watched):
    request_id = watched.local.raw("GET", "/api/v1/projects").headers["X-Request-ID"]
    [entry] = eventually(lambda: logged(watched, request_id))
    assert (entry["route"], entry["method"], entry["status"], entry["caller"]) == ("projects", "GET", 200, "token:1")


def test_a_proxys_id_is_kept_only_when_it_is_plain(watched):
    def answered(given):
        return Rest(watched).raw("GET", "/", headers={"X-Request-ID": given}).headers["X-Request-ID"]

    assert answered("0f8fad5b-d9cb") == "0f8fad5b-d9cb"
    assert re.fullmatch("[0-9a-f]{16}", answered('a "quoted" text'))


def test_a_failure_names_the_request_whose_traceback_is_in_the_log(watched):
    upload = watched.local.upload(b"solid", "part.stl")
    failing = {
        "reviews_project": ("GET", "/api/v1/projects"),
        "reviews_invite": ("GET", "/join/a-secret"),
        "models3d_upload": ("POST", "/api/v1/projects/new/versions", json.dumps({"file": [upload]})),
    }
    for table, request in failing.items():
        watched.sql(f"ALTER TABLE {table} RENAME TO lost")
        response = watched.local.raw(*request)
        watched.sql(f"ALTER TABLE lost RENAME TO {table}")
        request_id = response.headers["X-Request-ID"]
        assert (response.status, response.body.decode().count(request_id)) == (500, 1)
        assert any(table in entry.get("exception", "") for entry in logged(watched, request_id))
    assert "a-secret" not in (watched.home / "log").read_text()


def test_health_follows_the_database_and_local_commands_still_find_the_server(watched):
    watched.sql("ALTER TABLE models3d_installation RENAME TO lost")
    try:
        assert Rest(watched).raw("GET", "/healthz").status == 503
        assert "proof" in json.loads(Rest(watched).raw("GET", "/healthz?challenge=1").body)
        assert samples(watched)
    finally:
        watched.sql("ALTER TABLE lost RENAME TO models3d_installation")
    assert Rest(watched).raw("GET", "/healthz").status == 200


def test_metrics_need_their_own_token(watched, server):
    assert [caller.raw("GET", "/metrics").status for caller in (Rest(watched), watched.local)] == [401, 401]
    assert Rest(server, METRICS_TOKEN).raw("GET", "/metrics").status == 404


def test_what_callers_type_adds_no_label(watched):
    for number in range(3):
        for path in (f"/api/v1/projects/name-{number}", f"/api/name-{number}", f"/name-{number}"):
            watched.local.raw("GET", path)

    def not_found():
        counts = [sample for sample in samples(watched) if sample.name == "meshcue_requests_total"]
        return {sample.labels["route"]: sample.value for sample in counts if sample.labels["status"] == "404"}

    eventually(lambda: not_found() == {"status": 3, "api": 3, "page": 3})
    assert [sample.value for sample in samples(watched) if sample.name == "meshcue_database_up"] == [1]


def test_the_background_servers_log_is_rotated(folder):
    folder.home.mkdir()
    (folder.home / "server.log").write_bytes(b"old\n" * (5 << 18))
    folder.cli("projects", MESHCUE_LOG_LEVEL="info")
    assert (folder.home / "server.log.1").stat().st_size >= 5 << 20
    assert json.loads((folder.home / "server.log").read_text().splitlines()[0])["route"] == "healthz"
