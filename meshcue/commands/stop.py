"""Stop the server of the data folder."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from meshcue.client import config, local_server
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.client.transport import UnreachableError
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import API_ROOT
from meshcue.data_folder import is_free
from meshcue.home import Home

# After draining, a server still ends its jobs and workers.
_ENDING_SECONDS = 7


def parser() -> Parser:
    made = Parser("stop", __doc__)
    made.add_argument("--force", action="store_true", help="even while a review is open, or when it does not answer")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:
    home = Home.find(options.home)
    if is_free(home, 0):
        printer.answer({"stopped": False}, "No server is running.")
        return
    drain_seconds = limits.DRAIN_SECONDS
    if found := local_server.find(home, timeout=5):
        route = f"{API_ROOT}/local/stop?force={options.force}"
        with suppress(UnreachableError):
            _, answer = found.transport.send("POST", route, {"Authorization": f"Bearer {found.token}"})
            drain_seconds = answer.get("drain_seconds", drain_seconds)
    patience = drain_seconds + _ENDING_SECONDS if found else 1
    if not is_free(home, patience) and not (options.force and _killed(home)):
        raise MeshCueError(Code.SERVER_UNAVAILABLE, "The server does not answer.", "Use `meshcue stop --force`.")
    printer.answer({"stopped": True}, "The server has stopped.")


def _killed(home: Home) -> bool:
    import psutil

    record = home.server()
    with suppress(psutil.Error):
        # Only the process that holds this folder's lock: after a reboot the recorded id may be anyone's.
        if record and home.lock.resolve() in [Path(file.path) for file in psutil.Process(record.pid).open_files()]:
            psutil.Process(record.pid).kill()
    return is_free(home, 5)
