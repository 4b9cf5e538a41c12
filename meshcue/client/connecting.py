"""The text that sets MeshCue up in an MCP client."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import urlsplit

from meshcue.client.apps import App
from meshcue.client.program import for_windows
from meshcue.client.tool_lists import ToolList
from meshcue.client.transport import Json, Transport

TOKEN_PLACEHOLDER = "YOUR_TOKEN"
_NAME = "meshcue"


@dataclass(frozen=True)
class Connection:
    url: str = ""
    """Empty: the data folder's own server, through the adapter."""
    token: str = ""
    tools: ToolList = "default"
    adapter: str = "meshcue-mcp"
    """The adapter's command on the client's computer."""
    home: str = ""
    """Empty: the default data folder."""
    through_adapter: bool = False
    """Even where the client could use `/mcp`."""


@dataclass(frozen=True)
class Setup:
    client: str
    transport: str
    syntax: str
    snippet: str
    """A command to run when `syntax` is `shell`, else text to merge into the file."""
    files: Mapping[str, str]
    next: str


def setup(app: App, connection: Connection, *, windows: bool = False) -> Setup:
    """`windows` chooses how a command is quoted."""
    origin = _origin(connection.url) if connection.url else ""
    token = connection.token or (TOKEN_PLACEHOLDER if origin else "")
    entry: Json
    if origin and app.http is not None and not connection.through_adapter:
        query = "" if connection.tools == "default" else f"?tools={connection.tools}"
        headers = {"Authorization": f"Bearer {token}"}
        transport, entry = "http", {**app.http, app.url_key: f"{origin}/mcp{query}", app.headers_key: headers}
    else:
        settings = {"MESHCUE_HOME": connection.home, "MESHCUE_URL": origin, "MESHCUE_TOKEN": token}
        arguments = [] if connection.tools == "default" else ["--tools", connection.tools]
        transport, entry = "stdio", {**app.stdio, "command": connection.adapter, "args": arguments}
        if environment := {name: value for name, value in settings.items() if value}:
            entry["env"] = environment
    if app.syntax == "shell":
        snippet = (for_windows if windows else shlex.join)(_claude_command(transport, entry))
    else:
        snippet = (_toml if app.syntax == "toml" else _json)((*app.section, _NAME), entry)
    advice = f"Replace {TOKEN_PLACEHOLDER} with one from `meshcue token --name NAME`, run on the server. "
    return Setup(app.title, transport, app.syntax, snippet, app.files, advice * (token == TOKEN_PLACEHOLDER) + app.then)


def _origin(url: str) -> str:
    """People paste a page's address, or that of `/mcp` itself, as often as the server's."""
    checked = Transport(url).url
    parts = urlsplit(checked if "://" in checked else f"http://{checked}")
    return f"{parts.scheme}://{parts.netloc}"


def _claude_command(transport: str, entry: Json) -> list[str]:
    # --env and --header take any number of values, so the name must come before them.
    words = ["claude", "mcp", "add", "--scope", "user", "--transport", transport, _NAME]
    if transport == "http":
        return [*words, entry["url"], "--header", *(f"{name}: {value}" for name, value in entry["headers"].items())]
    for name, value in entry.get("env", {}).items():
        words += ["--env", f"{name}={value}"]
    return [*words, "--", entry["command"], *entry["args"]]


def _json(keys: tuple[str, ...], entry: Json) -> str:
    for key in reversed(keys):
        entry = {key: entry}
    return json.dumps(entry, indent=2, ensure_ascii=False)


def _toml(keys: tuple[str, ...], entry: Json) -> str:
    # JSON's strings, and its lists of them, are TOML's too.
    tables = {key: value for key, value in entry.items() if isinstance(value, dict)}
    lines = [f"{key} = {json.dumps(value, ensure_ascii=False)}" for key, value in entry.items() if key not in tables]
    own = "\n".join([f"[{'.'.join(keys)}]", *lines])
    return "\n\n".join([own, *(_toml((*keys, key), table) for key, table in tables.items())])
