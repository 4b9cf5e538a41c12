import base64
import json
import struct
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import urlsplit

from pytest import approx

from tests.scaled.teams import publish
from tests.servers import Browser, Rest, eventually, next_event, refused
from tests.stl_builder import box


def test_the_review_loop_crosses_two_web_processes_and_a_worker(stack, project):
    agent, agent_elsewhere = stack.agents
    upload = agent.upload(box(10), "box.stl")
    assert agent_elsewhere.open(project=project, file=[upload], units="mm")["version"]["model"]["triangles"] == 12

    guest = Browser(stack.second)
    assert guest.join(urlsplit(agent.invite(project=project)["url"]).path).status == 302
    with guest.socket(project) as socket, ThreadPoolExecutor() as threads:
        waiting = threads.submit(agent.wait, project=project, timeout=30)
        eventually(lambda: (status := guest.status(project=project))["notifier"]["listening"] and status["present"])
        assert guest.mark(project=project, point=(5, 5, 11), note="Taller")["mark"]["point"] == approx((5, 5, 10))
        sent = guest.submit(project=project)["submission"]["id"]
        assert waiting.result()["submission"]["id"] == sent
        assert agent.read(project=project)["submission"]["marks"][0]["note"] == "Taller"
        publish(agent, project, box(12))
        # Sooner than the socket would look for itself, so the hint came through Redis.
        while next_event(socket)["kind"] != "published":
            pass

    assert agent.reply(project=project, mark="A", text="Done", state="addressed")["mark"]["state"] == "addressed"
    assert guest.marks(project=project)["marks"][0]["carry"]["from"] == "v1"
    assert agent_elsewhere.compare(project=project)["max_distance"] > 0
    assert agent.validate(project=project)["checks"]
    exported = agent.export(project=project, format="stl")["download"]["url"]
    assert len(Rest(stack.second).raw("GET", urlsplit(exported).path).body) == 84 + 12 * 50
    assert agent.raw("GET", f"/api/v1/projects/{project}/thumbnail").body.startswith(b"\x89PNG")
    assert not any((member.home / "files").exists() for member in stack.team.members)


def test_each_web_process_keeps_its_own_local_token(stack):
    assert stack.first.local.token != stack.second.local.token
    for server in (stack.first, stack.second):
        assert server.cli("inspect")["caller"]["kind"] == "agent"


def test_text_that_postgres_cannot_hold_fails_nothing(stack, project):
    corners = base64.b64encode(struct.pack("<9f", 0, 0, 0, 1, 0, 0, 0, 1, 0)).decode()
    model = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"name": "li\0d", "mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": 36}],
        "buffers": [{"byteLength": 36, "uri": f"data:application/octet-stream;base64,{corners}"}],
    }
    publish(stack.agent, project, json.dumps(model).encode(), "lid.gltf")
    assert stack.agent.describe(project=project)["parts"][0]["name"].startswith("li")
    assert stack.person.mark(project=project, point=(0.2, 0.2, 0))["mark"]["part"].startswith("li")
    with refused("INVALID_INPUT"):
        stack.agent.json("GET", "/jobs/a%00b")


def test_a_jobs_answer_keeps_its_order(stack, project):
    answer = publish(stack.agent, project)
    assert list(answer)[:3] == ["url", "project", "version"]


def test_calls_over_mcp_give_their_connections_back(stack, project):
    publish(stack.agent, project)
    call = {"name": "status", "arguments": {"project": project}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": call})
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    for _ in range(20):
        assert b"v1" in stack.agent.raw("POST", "/mcp", body, headers).body
