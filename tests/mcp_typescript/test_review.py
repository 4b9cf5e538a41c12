import json
import os
import subprocess
from pathlib import Path

import pytest

from meshcue.contract.guide import INSTRUCTIONS
from tests.servers import BIN, eventually
from tests.stl_builder import box

HERE = Path(__file__).parent


@pytest.fixture(scope="module")
def script():
    if not (HERE / "node_modules").exists():
        env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
        subprocess.run([BIN / "npm", "ci", "--ignore-scripts", "--no-audit"], cwd=HERE, env=env, check=True)
    return HERE / "review.ts"


@pytest.mark.parametrize("negotiation", ["legacy", "auto"])
@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_official_typescript_client_completes_a_review(script, server, review, tmp_path, transport, negotiation):
    (tmp_path / "first.stl").write_bytes(box())
    (tmp_path / "second.stl").write_bytes(box(12))
    target = BIN / "meshcue-mcp" if transport == "stdio" else f"{server.url}/mcp"
    command = [BIN / "node", script, review.project, negotiation, target]
    env = server.env | {"MESHCUE_TOKEN": review.agent.rest.token}
    with subprocess.Popen(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, encoding="utf-8") as node:
        steps = (step for step in map(json.loads, node.stdout) if step.get("name") != "upload_url")
        greeting, first = next(steps), next(steps)
        eventually(lambda: review.person.status()["notifier"]["listening"])
        review.pin(note="Raise this to 12 mm ↑")
        review.person.submit(go_ahead=True)
        waited, read, echoed, second = steps
    assert node.returncode == 0

    assert (greeting["protocol"] > "2026") == (negotiation == "auto")
    assert greeting["instructions"] == INSTRUCTIONS
    assert {tool["name"] for tool in greeting["tools"]} >= {"open", "wait", "read", "echo"}
    assert waited["answer"]["submission"]["id"] == 1
    assert read["answer"]["submission"]["marks"][0]["point"] == [5, 5, 10]
    assert echoed["answer"]["summary"] == "A: Raise this to 12 mm ↑"
    assert [step["answer"]["version"]["name"] for step in (first, second)] == ["v1", "v2"]
    assert review.person.status()["active"] == "v2"
    assert read["blocks"] == ["text", "image"]
