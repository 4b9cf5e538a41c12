import hashlib
import http.client
import socket
from contextlib import ExitStack, closing, suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from benchmarks.meshes import lumpy_torus
from meshcue.contract.errors import MeshCueError
from tests.faults.cutting import Cutter
from tests.faults.spools import spools_of
from tests.faults.workload import client_of
from tests.scaled.teams import publish
from tests.servers import eventually, next_event
from tests.services import LOOPBACK
from tests.stl_builder import box, stl

MIB = 1 << 20


@pytest.fixture
def cutter(server):
    with Cutter(server) as running:
        yield running


@pytest.fixture
def call(cutter, project, tmp_path):
    """As one of the callers, with our own client, through the proxy."""

    def through_proxy(rest, name, **fields):
        client = client_of(cutter.url, rest.token, tmp_path)
        with closing(client.backend):
            return client.call(name, {"project": project} | fields)

    return through_proxy


@pytest.fixture
def publishing(tmp_path):
    """The input of an `open`."""

    def of(content):
        (tmp_path / "model.stl").write_bytes(content)
        return {"file": [str(tmp_path / "model.stl")], "browser": False}

    return of


def ring(triangle_count):
    vertices, triangles = lumpy_torus(triangle_count)
    return stl(vertices[triangles])


def test_each_write_whose_answer_was_lost_is_applied_once(review, cutter, call, publishing, agent, person, project):
    def losing(route, rest, name, **fields):
        cuts = cutter.cuts
        cutter.lose_answer(f"POST /api/v1/{route}")
        answer = call(rest, name, **fields)
        assert cutter.cuts == cuts + 1
        return answer

    route = f"projects/{project}/"
    opened = losing(route, agent, "open", **publishing(box()))
    assert (opened["active"], opened["reused"]) == ("v1", False)
    assert losing(route, person, "mark", point=(5, 5, 10))["mark"]["label"] == "A"
    assert losing(route, person, "submit", note="Once")["submission"]["id"] == 1
    losing(route, agent, "reply", mark="A", text="alone")
    for size, atomic in ((11, True), (12, False)):
        reply = {"operation": "reply", "input": {"mark": "A", "text": f"with {size}"}}
        calls = [{"operation": "open", "input": publishing(box(size))}, reply]
        assert not losing("batches", agent, "batch", calls=calls, atomic=atomic)["results"][0]["answer"]["reused"]
    status, (mark,) = review.person.status(), review.person.marks()["marks"]
    assert [(version["name"], version["unsent"]) for version in status["versions"]] == [("v1", 0), ("v2", 0), ("v3", 0)]
    assert len(status["submissions"]) == 1
    assert [reply["text"] for reply in mark["thread"]] == ["alone", "with 11", "with 12"]


def test_a_retry_gets_its_answer_though_another_agent_has_taken_over(server, cutter, call, publishing, agent, project):
    cutter.lose_answer(f"POST /api/v1/projects/{project}/", lambda: server.local.open(project=project, resume=True))
    assert call(agent, "open", **publishing(box()))["version"]["name"] == "v1"
    assert cutter.cuts == 1


def test_a_write_that_stays_unanswered_is_said_to_be_in_doubt(own_server, tmp_path):
    server = own_server()
    publish(server.local, "box")
    with Cutter(server) as cutter:
        cutter.lose_answer("POST", server.kill)
        client = client_of(cutter.url, server.local.token, tmp_path)
        client.backend.retry_seconds = 1
        with pytest.raises(MeshCueError) as caught:
            client.call("mark", {"project": "box", "point": (5, 5, 10)})
    assert "may have been applied" in caught.value.problem.next


@pytest.mark.parametrize(
    "framing", [b"Content-Length: 4000000\r\n\r\n", b"Transfer-Encoding: chunked\r\n\r\n3d0900\r\n"]
)
def test_an_upload_that_is_cut_off_leaves_nothing(server, agent, project, framing):
    stored = set(server.home.glob("files/sources/*"))
    head = f"POST /api/v1/uploads?name={project}.stl HTTP/1.1\r\nHost: {LOOPBACK}\r\n"
    with socket.create_connection((LOOPBACK, server.port), timeout=20) as connection:
        connection.sendall(f"{head}Authorization: Bearer {agent.token}\r\n".encode() + framing + bytes(3_000_000))
        eventually(lambda: spools_of(server))
        connection.shutdown(socket.SHUT_WR)
        assert b" 200 " not in connection.recv(100)
    eventually(lambda: not spools_of(server) and not any((server.home / "scratch").iterdir()))
    assert not server.sql("SELECT 1 FROM models3d_upload WHERE name = %s", f"{project}.stl")
    assert set(server.home.glob("files/sources/*")) == stored


def test_our_client_sends_a_cut_upload_again(cutter, call, publishing, agent):
    content, cutter.bytes_to_pass = ring(50_000), MIB
    answer = call(agent, "open", **publishing(content))
    assert cutter.cuts == 1
    assert answer["version"]["model"]["sha256"] == hashlib.sha256(content).hexdigest()


def test_downloads_that_nobody_reads_hold_little_and_block_nobody(server, review):
    content = ring(400_000)
    review.publish(content)
    path = review.agent.original()["download"]["url"].removeprefix(server.url)
    web = psutil.Process(server.process.pid)
    before = web.memory_info().rss
    with ExitStack() as held:
        responses = []
        # More than the server has threads for requests.
        for _ in range(40):
            connection = held.enter_context(closing(http.client.HTTPConnection(LOOPBACK, server.port, timeout=30)))
            connection.request("GET", path)
            responses.append(connection.getresponse())
        assert review.send()["id"] == 1
        assert web.memory_info().rss - before < len(responses) * len(content) / 4
        assert responses[0].read() == content


def test_a_socket_that_is_not_read_delays_nobody_and_misses_nothing(server, review):
    review.publish()
    review.send()
    guest = review.guest()
    first = review.agent.status()["event"]
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.connect((LOOPBACK, server.port))
    replies = [{"operation": "reply", "input": {"mark": "A", "text": "More"}}] * 100
    stalled = guest.socket(review.project, f"?after={first}", sock=narrow, max_queue=1, compression=None)
    with stalled, guest.socket(review.project, f"?after={first}") as reading:
        for _ in range(3):
            review.agent.batch(calls=replies)
        expected = list(range(first + 1, first + 301))
        assert [next_event(reading)["number"] for _ in expected] == expected
        heard = [first]
        with suppress(ConnectionClosed):
            while heard[-1] < expected[-1]:
                heard.append(next_event(stalled)["number"])
    # The server may hang up on it, and a page then asks for the rest.
    with guest.socket(review.project, f"?after={heard[-1]}") as again:
        assert heard[1:] + [next_event(again)["number"] for _ in expected[len(heard) - 1 :]] == expected
