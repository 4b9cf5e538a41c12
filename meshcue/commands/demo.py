"""Play a short review of a sample assembly, and open its result in the browser."""

import json
import math
import subprocess
import sys
from argparse import Namespace
from dataclasses import replace
from pathlib import Path

from meshcue.client import config
from meshcue.client.desktop_client import DesktopClient
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.client.program import THIS_PROGRAM, shell_command
from meshcue.client.session import Session
from meshcue.contract.errors import Code, MeshCueError

_PROJECT = {"project": "Demo"}
_REQUESTS = (
    {
        "point": [-23.5, -12, 25.5],
        "note": "Make this an M6 clearance hole.",
        "requirement": {"quantity": "diameter", "value": 6.6, "tolerance": 0.1},
    },
    {
        "point": [-10, -31, 7.3],
        "note": "The plug will not fit through here.",
        "requirement": {"quantity": "width", "min": 7},
    },
)
_WHAT_TO_TRY = """\
The sample is at {url}

A reviewer asked for two changes to v1, and the agent published v2 and said that both were done. MeshCue measured it:
A is now Ø6.6, as asked. B has not changed. And the button hole grew, which nobody asked for.

  1. Press Continue, and step through the marks: verify A, and reopen B. Changes shows the button hole.
  2. Choose Pin, click the model, write a note and press Send.
  3. Be the agent, here in the terminal:
       {meshcue} read --project demo
       {meshcue} echo --project demo --summary "I will widen the opening for the plug."

To connect a real agent: {meshcue} connect claude-code
The server keeps running in the background, until: {meshcue} stop"""


def parser() -> Parser:
    made = Parser("demo", __doc__)
    made.add_argument("--no-browser", action="store_true", help="only print the link")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:
    local = replace(config.Config.resolve(options), url="", token="")
    agent = DesktopClient(Session(local), patience=math.inf)
    printer.progress("Starting the server")
    folder = _build_samples(agent, local.home.path / "samples")
    if "demo" not in [project["name"] for project in agent.call("projects", {"limit": 5_000})["projects"]]:
        printer.progress("Playing a review")
        _play(agent, local, folder)
    answer = agent.call("open", _PROJECT | {"resume": True, "browser": not options.no_browser})
    text = _WHAT_TO_TRY.format(url=answer["url"], meshcue=_as_typed())
    printer.answer(answer | {"try": text}, text)


def _build_samples(agent: DesktopClient, folder: Path) -> Path:
    agent.backend.config.home.create()
    # In its own process, because clients never load the CAD kernel; the server starts meanwhile.
    command = [sys.executable, "-P", "-m", "models3d.geometry.brep.sample", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, errors="replace") as builder:
        agent.backend.connect()
        complaint = builder.communicate()[1].strip().rpartition("\n")[2]
    if builder.returncode:
        remedy = "On Debian or Ubuntu, run: sudo apt-get install libgl1 libx11-6 libexpat1"
        raise MeshCueError(Code.WORKER_FAILED, f"The sample could not be built: {complaint}", remedy)
    return folder


def _play(agent: DesktopClient, local: config.Config, folder: Path) -> None:
    def publish(name: str, **fields: str) -> None:
        agent.call("open", _PROJECT | {"file": str(folder / name), "browser": False, **fields})

    publish("enclosure.step", agent_name="Agent")
    token = [
        *THIS_PROGRAM,
        "token",
        "--name=Reviewer",
        "--reviewer",
        "--project=Demo",
        f"--home={local.home.path}",
    ]
    reviewer = DesktopClient(Session(replace(local, token=json.loads(subprocess.check_output(token))["token"])))
    for request in _REQUESTS:
        reviewer.call("mark", _PROJECT | request)
    reviewer.call("submit", _PROJECT | {"go_ahead": True})
    agent.call("read", _PROJECT)
    agent.call("echo", _PROJECT | {"summary": "A: widen the hole to 6.6 mm. B: make the opening at least 7 mm high."})
    publish("enclosure-revised.step", summary="Both changes are made.")
    for label in "AB":
        agent.call("reply", _PROJECT | {"mark": label, "state": "addressed", "text": "Done."})


def _as_typed() -> str:
    """After `scripts/demo` or `uvx`, the command is not on the shell's PATH, though it is on this process's."""
    environment = Path(sys.prefix)
    is_passing = environment.name == ".venv" or environment.parent.name.startswith("archive-v")
    return shell_command() if is_passing else "meshcue"
