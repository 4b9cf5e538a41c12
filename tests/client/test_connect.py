import asyncio
import json
import shlex
import tomllib
from functools import reduce
from operator import getitem

import pytest
from mcp import Client, StdioServerParameters

from meshcue.client.apps import APPS
from meshcue.client.connecting import Connection, setup
from tests.servers import BIN, Folder

URL = "https://review.test:8443"
BEARER = {"Authorization": "Bearer secret"}
REMOTE_ENTRIES = {
    "claude-desktop": {"command": "meshcue-mcp", "args": [], "env": {"MESHCUE_URL": URL, "MESHCUE_TOKEN": "secret"}},
    "cursor": {"url": f"{URL}/mcp", "headers": BEARER},
    "vscode": {"type": "http", "url": f"{URL}/mcp", "headers": BEARER},
    "windsurf": {"serverUrl": f"{URL}/mcp", "headers": BEARER},
    "codex": {"url": f"{URL}/mcp", "http_headers": BEARER},
    "lm-studio": {"url": f"{URL}/mcp", "headers": BEARER},
    "openclaw": {"transport": "streamable-http", "url": f"{URL}/mcp", "headers": BEARER},
}


def entry_in(client, snippet):
    section = {"vscode": ["servers"], "codex": ["mcp_servers"], "openclaw": ["mcp", "servers"]}.get(client)
    settings = tomllib.loads(snippet) if client == "codex" else json.loads(snippet)
    return reduce(getitem, [*(section or ["mcpServers"]), "meshcue"], settings)


@pytest.mark.parametrize("client", REMOTE_ENTRIES)
def test_each_client_gets_its_own_form_for_a_team_server(client):
    assert entry_in(client, setup(APPS[client], Connection(URL, "secret")).snippet) == REMOTE_ENTRIES[client]


@pytest.mark.parametrize("typed", [URL, f"{URL}/", f"{URL}/mcp", f"{URL}/projects/lid?version=v2"])
def test_any_address_on_the_server_leads_to_its_endpoint(typed):
    made = setup(APPS["claude-code"], Connection(typed, tools="compact"))
    assert shlex.split(made.snippet)[-3:] == [
        f"{URL}/mcp?tools=compact",
        "--header",
        "Authorization: Bearer YOUR_TOKEN",
    ]
    assert "meshcue token" in made.next


@pytest.mark.parametrize("client", APPS)
def test_awkward_paths_stay_text(client):
    path = 'C:\\Users\\Zoë "O\'Neil" $(x) 😀\\new'
    snippet = setup(APPS[client], Connection(adapter=path, home=path)).snippet
    if client == "claude-code":
        assert shlex.split(snippet)[-4:] == ["--env", f"MESHCUE_HOME={path}", "--", path]
    else:
        entry = entry_in(client, snippet)
        assert (entry["command"], entry["env"]) == (path, {"MESHCUE_HOME": path})


@pytest.mark.parametrize("remote", [False, True])
def test_the_printed_set_up_reaches_the_server_with_nothing_on_path(server, review, folder, remote):
    review.publish()
    if remote:
        answer = folder.cli("connect", "Claude Desktop", "--url", server.url, MESHCUE_TOKEN=review.agent.rest.token)
    else:
        answer = server.cli("connect", "claude-desktop")
    entry = entry_in("claude-desktop", answer["snippet"])
    entry["env"]["PATH"] = ""

    async def status():
        async with Client(StdioServerParameters(**entry)) as client:
            return await client.call_tool("status", {"project": review.project})

    assert json.loads(asyncio.run(status()).content[0].text)["active"] == "v1"


def test_the_default_data_folder_is_left_out():
    entry = entry_in("vscode", Folder("").cli("connect", "VS Code")["snippet"])
    assert entry == {"type": "stdio", "command": str(BIN / "meshcue-mcp"), "args": []}


@pytest.mark.parametrize(
    ("words", "saying"),
    [
        ([], "lm-studio"),
        (["cursur"], "lm-studio"),
        (["cursor", "--url", "ftp://review.test"], "not a server's address"),
    ],
)
def test_a_mistake_is_refused_with_the_way_out(folder, words, saying):
    assert saying in str(folder.cli("connect", *words, status=1)["error"])
