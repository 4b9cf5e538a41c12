"""The MCP clients that `meshcue connect` knows, and how each is told about a server."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class App:
    title: str
    files: Mapping[str, str]
    """Its user-wide settings file, by operating system."""
    then: str
    syntax: Literal["json", "toml", "shell"] = "json"
    section: tuple[str, ...] = ("mcpServers",)
    """The keys that lead to its table of servers."""
    stdio: Mapping[str, str] = field(default_factory=dict)
    """What an entry needs besides its command."""
    http: Mapping[str, str] | None = field(default_factory=dict)
    """What an entry needs besides its address and headers. None: its settings file cannot give a header."""
    url_key: str = "url"
    headers_key: str = "headers"


def _in_home(path: str) -> dict[str, str]:
    return {"macOS": f"~/{path}", "Linux": f"~/{path}", "Windows": "%USERPROFILE%\\" + path.replace("/", "\\")}


APPS = {
    "claude-code": App(
        "Claude Code", _in_home(".claude.json"), "Start a new session; /mcp shows the tools.", syntax="shell"
    ),
    "claude-desktop": App(
        "Claude Desktop",
        {
            "macOS": "~/Library/Application Support/Claude/claude_desktop_config.json",
            "Windows": r"%APPDATA%\Claude\claude_desktop_config.json",
        },
        "Settings > Developer > Edit Config opens that file. Afterwards, quit Claude Desktop and start it again.",
        http=None,
    ),
    "cursor": App("Cursor", _in_home(".cursor/mcp.json"), "Restart Cursor."),
    "vscode": App(
        "VS Code",
        {
            "macOS": "~/Library/Application Support/Code/User/mcp.json",
            "Linux": "~/.config/Code/User/mcp.json",
            "Windows": r"%APPDATA%\Code\User\mcp.json",
        },
        'The command "MCP: Open User Configuration" opens that file, for the profile in use.',
        section=("servers",),
        stdio={"type": "stdio"},
        http={"type": "http"},
    ),
    "windsurf": App(
        "Windsurf",
        _in_home(".codeium/windsurf/mcp_config.json"),
        "Refresh the MCP servers in the Cascade panel.",
        url_key="serverUrl",
    ),
    "codex": App(
        "Codex",
        _in_home(".codex/config.toml"),
        "Start a new session; /mcp shows the tools.",
        syntax="toml",
        section=("mcp_servers",),
        headers_key="http_headers",
    ),
    "lm-studio": App(
        "LM Studio", _in_home(".lmstudio/mcp.json"), "In the Program tab, Install > Edit mcp.json opens that file."
    ),
    "openclaw": App(
        "OpenClaw",
        _in_home(".openclaw/openclaw.json"),
        "`openclaw mcp probe meshcue` tests it.",
        section=("mcp", "servers"),
        http={"transport": "streamable-http"},
    ),
}
