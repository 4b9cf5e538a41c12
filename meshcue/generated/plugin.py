"""What the Claude Code plugin tells an agent, from the same source as the server."""

import json

from meshcue import __version__
from meshcue.client import tool_lists
from meshcue.client.desktop_client import DesktopClient
from meshcue.contract.guide import INSTRUCTIONS
from meshcue.generated.markdown import NOTICE

_WHEN = (
    "Show a 3D model to a person and act on the places that they mark. Use it after making or changing a CAD model or "
    "mesh (STEP, STL, 3MF, glTF), or when someone wants to see, review or point at part of one."
)


def skill() -> str:
    # Each line is a paragraph or a step; without the gaps, Markdown would join the last step to what follows it.
    body = "\n\n".join(filter(None, INSTRUCTIONS.splitlines()))
    return f"---\nname: review\ndescription: {_WHEN}\n---\n\n{NOTICE}\n\n# Review a 3D model with MeshCue\n\n{body}\n"


def greeting() -> str:
    """What the adapter would answer to `initialize` and `tools/list`, for use before it is installed."""
    server = {"serverInfo": {"name": "meshcue", "version": __version__}, "instructions": INSTRUCTIONS}
    tools = ",\n".join(json.dumps(tool) for tool in tool_lists.tools(DesktopClient, "default"))
    return f'{{"server": {json.dumps(server)},\n"tools": [\n{tools}\n]}}\n'
