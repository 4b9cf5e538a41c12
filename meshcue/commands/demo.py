"""Publish a sample assembly and open it in the browser."""

import math
import subprocess
import sys
from collections.abc import Sequence

from meshcue.client import config
from meshcue.client.desktop_client import DesktopClient
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.client.session import Session
from meshcue.contract.errors import Code, MeshCueError

_WHAT_TO_TRY = """\
The sample is at {url}

  1. Press Continue. Choose Pin, click a hole in the lid, write a note and press Send.
  2. Be the agent, here in the terminal:
       meshcue read --project demo
       meshcue echo --project demo --summary "I will widen the lid's holes to 6.6 mm."
  3. Press Go ahead on the page, then publish the revision and watch it arrive:
       meshcue open --project demo --file "{revision}"

The server keeps running in the background; `meshcue stop` ends it."""


def parser() -> Parser:
    made = Parser("demo", __doc__)
    made.add_argument("--no-browser", action="store_true", help="only print the link")
    config.add_options(made)
    return made


def run(words: Sequence[str], printer: Printer) -> None:
    options = parser().parse_args(words)
    chosen = config.Config.resolve(options)
    printer.progress("Building the sample and starting the server")
    chosen.home.create()
    folder = chosen.home.path / "samples"
    # In its own process: clients never load the CAD kernel.
    command = [sys.executable, "-P", "-m", "models3d.geometry.brep.sample", str(folder)]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as builder:
        session = Session(chosen)
        session.connect()
        complaint = builder.communicate()[1].strip().rpartition("\n")[2]
    if builder.returncode:
        remedy = "On Debian or Ubuntu, run: sudo apt-get install libgl1 libx11-6 libexpat1"
        raise MeshCueError(Code.WORKER_FAILED, f"The sample could not be built: {complaint}", remedy)
    arguments = {"project": "Demo", "file": str(folder / "enclosure.step"), "browser": not options.no_browser}
    answer = DesktopClient(session, patience=math.inf).call("open", arguments | {"resume": True})
    revision = folder / "enclosure-revised.step"
    text = _WHAT_TO_TRY.format(url=answer["url"], revision=revision)
    printer.answer(answer | {"try": text}, text)
