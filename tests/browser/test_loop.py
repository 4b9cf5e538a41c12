"""The whole review loop, with the official MCP client as the agent."""

import json
import os
from pathlib import Path

import numpy as np
import pytest
from anyio.from_thread import start_blocking_portal
from playwright.sync_api import expect

from tests import cad_builder, stl_builder
from tests.gltf_builder import GltfBuilder

NOTE = "<b>flatter</b> 平"
CORPUS = Path(os.environ.get("MESHCUE_CORPUS") or "no corpus")
REAL_FILES = ["step/as1-oc-214.stp", "glb/CesiumMan.glb", "stl/angle_block.STL"] if CORPUS.is_dir() else []


def build(path, size):
    if path.suffix == ".step":
        return cad_builder.write_step(path, cad_builder.plate_with_hole(diameter=size / 2), "plate")
    builder = GltfBuilder()
    builder.node("lid", mesh=builder.box(size / 100, material=builder.material((0.1, 0.3, 0.8, 1))))
    path.write_bytes(builder.glb() if path.suffix == ".glb" else stl_builder.box(size))
    return path


@pytest.fixture(scope="module")
def mcp(server):
    """Starts a tool call, and gives a function that waits for its answer."""
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(server.mcp()) as client:

        def start(tool, **arguments):
            future = portal.start_task_soon(client.call_tool, tool, arguments)

            def answer():
                result = future.result(timeout=120)
                assert not result.is_error, result.content[0].text
                return json.loads(result.content[0].text)

            return answer

        yield start


@pytest.mark.parametrize("name", ["built.stl", "built.glb", "built.step", *REAL_FILES])
def test_a_model_is_marked_read_echoed_and_revised_in_one_tab(name, mcp, project, visit, tmp_path):
    first = CORPUS / name if name in REAL_FILES else build(tmp_path / name, 10)
    second = build(tmp_path / f"revised{Path(name).suffix.lower().replace('.stp', '.step')}", 12)
    opened = mcp("open", project=project, file=str(first), agent_name="Claude", browser=False)()
    tab = visit().showing("v1")
    tab.page.evaluate("window.neverReloaded = true")

    clicked = tab.pin(NOTE)
    assert tab.pixel_of("A") == pytest.approx(clicked, abs=1)
    woken = mcp("wait", project=project)
    expect(tab.text("Claude is waiting")).to_be_visible()
    tab.button("Send to Claude").click()
    assert woken()["submission"]["id"] == 1
    expect(tab.text("Claude was waiting for it")).to_be_visible()

    [mark] = mcp("read", project=project)()["submission"]["marks"]
    low, high = np.array(opened["version"]["model"]["bounds"])
    assert (mark["label"], mark["author"], mark["note"]) == ("A", "Guest", NOTE)
    assert np.clip(mark["point"], low, high) == pytest.approx(mark["point"], abs=1e-5)
    expect(tab.sent).to_contain_text([NOTE])
    expect(tab.page.locator("#app b")).to_have_count(0)
    expect(tab.text("Claude has read it")).to_be_visible()

    mcp("echo", project=project, summary="A: make it <i>flatter</i>")()
    expect(tab.text("A: make it <i>flatter</i>")).to_be_visible()
    woken = mcp("wait", project=project)
    tab.button("Go ahead").click()
    confirmation = woken()["submission"]
    assert (confirmation["answers"], confirmation["go_ahead"]) == (1, True)
    expect(tab.text("Confirmed")).to_be_visible()

    mcp("open", project=project, file=str(second), browser=False)()
    tab.showing("v2")
    assert tab.page.evaluate("window.neverReloaded")
    assert tab.silhouette().sum() > 5_000

    tab.button("v1").click()
    expect(tab.showing("v1").sent).to_contain_text([NOTE])
