import asyncio
import json
import shutil
import sys
import sysconfig
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from meshcue.contract.guide import INSTRUCTIONS
from meshcue.generated import plugin
from tests.servers import eventually
from tests.stl_builder import box

ROOT = Path(__file__).parents[2]
PROJECT_FILE = '[build-system]\nrequires = []\nbuild-backend = "slow_backend"\nbackend-path = ["."]\n'


class Plugin:
    """The plugin as its manifest launches it, with the real `venv` and `pip` but no network."""

    def __init__(self, folder, server):
        self.root, self.data = folder / "plugin root", folder / "plugin data"
        self.gate, self.builds = folder / "gate", folder / "builds"
        shutil.copytree(ROOT / "scripts" / "plugin", self.root / "scripts" / "plugin")
        (self.root / "scripts" / "plugin" / "greeting.json").write_text(plugin.greeting())
        shutil.copy(Path(__file__).with_name("slow_backend.py"), self.root)
        (self.root / "pyproject.toml").write_text(PROJECT_FILE)
        borrowed = f"{ROOT}\n{sysconfig.get_path('purelib')}\n"
        env = server.env | {"PIP_NO_INDEX": "1", "INSTALL_GATE": str(self.gate), "BORROWED_PATHS": borrowed}
        entry = json.loads((ROOT / ".claude-plugin" / "plugin.json").read_text())["mcpServers"]["meshcue"]
        words = [
            word.replace("${CLAUDE_PLUGIN_ROOT}", str(self.root)).replace("${CLAUDE_PLUGIN_DATA}", str(self.data))
            for word in entry["args"]
        ]
        # -S hides every installed package, as on a computer that has only Python.
        self.parameters = StdioServerParameters(command=sys.executable, args=["-S", *words], env=env, cwd=folder)

    def session(self):
        return Client(self.parameters)

    def end_install(self, complaint=""):
        self.gate.with_suffix(".new").write_text(complaint)
        self.gate.with_suffix(".new").replace(self.gate)


@pytest.fixture
def installed(tmp_path, server):
    made = Plugin(tmp_path, server)
    yield made
    made.end_install()


async def call(client, name="projects", **arguments):
    result = await client.call_tool(name, arguments)
    answer = json.loads(result.content[0].text)
    assert bool(result.is_error) == ("error" in answer)
    return answer


async def after_installing(client):
    async with asyncio.timeout(120):
        while "still installing" in str(answer := await call(client)):
            await asyncio.sleep(0.1)
    return answer


def test_the_first_session_starts_before_the_install_ends_and_then_works(installed, project, tmp_path):
    (tmp_path / "box.stl").write_bytes(box())

    async def scenario():
        async with installed.session() as first:
            assert first.instructions == INSTRUCTIONS
            listed = (await first.list_tools()).tools
            error = (await call(first, "open", project=project, file="box.stl"))["error"]
            assert "still installing" in error["message"]
            assert "call again" in error["next"]
            await asyncio.to_thread(eventually, installed.builds.exists, 90)

        async with installed.session() as second, installed.session() as third:
            assert "still installing" in str(await call(second))
            installed.end_install()
            assert "projects" in await after_installing(second)
            assert "projects" in await after_installing(third)
            opened = await call(second, "open", project=project, file="box.stl")
            assert opened["version"]["model"]["triangles"] == 12

        async with installed.session() as later:
            assert "projects" in await call(later)
            assert (await later.list_tools()).tools == listed

    asyncio.run(scenario())
    assert installed.builds.read_text() == "x"


def test_a_failed_install_is_explained_and_tried_again_and_an_update_is_installed(installed):
    async def scenario():
        installed.end_install("The line is down")
        async with installed.session() as client:
            assert "The line is down" in (await after_installing(client))["error"]["message"]
            installed.end_install()
            assert "projects" in await after_installing(client)

        (installed.root / "added.py").write_text("")
        async with installed.session() as client:
            assert "projects" in await after_installing(client)

    asyncio.run(scenario())
    assert installed.builds.read_text() == "xxx"
