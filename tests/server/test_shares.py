import http.client
import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed

from tests.conftest import Review
from tests.servers import Server, eventually, refused


@pytest.fixture(scope="module")
def narrow(tmp_path_factory):
    limits = {f"MESHCUE_MOST_{kind}": "1" for kind in ("UPLOADS", "JOBS", "SOCKETS", "WAITS")}
    server = Server(tmp_path_factory.mktemp("narrow"), **limits).start()
    review = Review("box", server.local, server.rest("person", "--reviewer"), None)
    review.publish()
    yield review
    server.stop()


def assert_told_to_come_back(response, kind):
    error = json.loads(response.body)["error"]
    assert (response.status, error["code"], response.headers["Retry-After"]) == (429, "TOO_MANY", "5")
    assert kind in error["message"]


def test_a_wait_past_the_limit_is_refused_until_one_ends(narrow):
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(narrow.agent.wait, timeout=20)
        eventually(lambda: narrow.person.status()["notifier"]["listening"])
        assert_told_to_come_back(narrow.agent.rest.raw("GET", "/api/v1/projects/box/inbox"), "waits")
        assert narrow.person.wait(timeout=0)["submission"] is None
        narrow.send()
        assert waiting.result()["submission"]
    assert narrow.agent.wait()["submission"]


def test_an_upload_counts_while_its_body_arrives_and_not_once_it_is_cut_off(narrow):
    agent, path = narrow.agent.rest, "/api/v1/uploads?name=part.stl"
    with closing(http.client.HTTPConnection("127.0.0.1", agent.server.port)) as slow:
        slow.request("POST", path, b"half", agent.headers | {"Content-Length": "8"})
        assert narrow.person.rest.upload(b"solid", "part.stl")
        assert_told_to_come_back(agent.raw("POST", path, bytes(20 << 20)), "uploads")
    eventually(lambda: agent.raw("POST", path, b"solid").status == 200)


def test_a_job_past_the_limit_is_refused_and_leaves_nothing(narrow):
    server = narrow.agent.rest.server
    [(job,)] = server.sql("SELECT id FROM models3d_job WHERE operation = 'open'")
    server.sql("UPDATE models3d_job SET status = 'running', ended = NULL, lease = '2999-01-01' WHERE id = %s", job)
    with refused("TOO_MANY", 429, "jobs"):
        narrow.publish()
    narrow.agent.rest.cancel(job=job)
    assert narrow.publish()["version"]["name"] == "v1"


def test_a_socket_past_the_limit_is_closed_with_4429(narrow):
    guest, other = narrow.guest(), narrow.guest("Other")
    with guest.socket("box") as first, other.socket("box"):
        eventually(lambda: len(narrow.agent.status()["present"]) == 2)
        with guest.socket("box") as second, pytest.raises(ConnectionClosed) as closed:
            second.recv(timeout=10)
        assert closed.value.rcvd.code == 4429
        assert first.ping().wait(10)
    eventually(lambda: not narrow.agent.status()["present"])
    with guest.socket("box"):
        eventually(lambda: narrow.agent.status()["present"])
