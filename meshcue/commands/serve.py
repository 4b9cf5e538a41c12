"""Serve in the foreground."""

import ipaddress
import logging
import os
import re
import signal
import socket
import sys
import threading
import time
from argparse import Namespace
from contextlib import closing, suppress
from pathlib import Path

from meshcue import data_folder, lan, qr_codes
from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

_LOOPBACK = "127.0.0.1"
_PORT = 8765
_LOOK_SECONDS = 3


def parser() -> Parser:
    made = Parser("serve", __doc__)
    made.add_argument("--host", default=_LOOPBACK, help="127.0.0.1, `lan` for a private address, or an address")
    made.add_argument("--port", type=int, help=f"default: the one used last, else {_PORT}, else a free one")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:

    if not 0 <= (options.port or 0) < 2**16:
        parser().error("--port must be from 0 to 65535")
    home = Home.find(options.home)
    hosts, shown_host = _addresses(options.host)
    os.environ["MESHCUE_LAN_HOST"] = "" if shown_host == _LOOPBACK else shown_host
    with data_folder.taken(home) as running:
        if running:
            cause = f"A server for {home.path} is already running at {running.transport.url}."
            raise MeshCueError(Code.DATA_FOLDER, cause, "Use that one, or run `meshcue stop` first.")
        earlier = home.server()
        ports = [earlier.port if earlier else _PORT, 0] if options.port is None else [options.port]

        def announce(port: int) -> None:
            # In a thread, because this is the event loop's, where Django refuses to query.
            threading.Thread(target=_announce, args=[printer, home, f"http://{shown_host}:{port}"]).start()

        from meshcue.embedded import serve

        threading.Thread(target=_stop_once_uninstalled, name="uninstalled", daemon=True).start()
        serve(home, hosts, ports, announce)


def _stop_once_uninstalled() -> None:
    """A server outlives `uvx`, whose cache gets cleaned. Without its files it would hold the folder and fail calls."""
    code, missed = Path(__file__), 0
    # Twice, because a reinstall removes the file for a moment.
    while missed < 2:
        time.sleep(_LOOK_SECONDS)
        missed = 0 if code.exists() else missed + 1
    logging.getLogger(__name__).warning("Stopping, because this installation of MeshCue has been removed.")
    signal.raise_signal(signal.SIGTERM)


def _announce(printer: Printer, home: Home, url: str) -> None:
    from django.conf import settings
    from django.db import connection

    from reviews.people import access, accounts

    home.write(home.address.name, url)
    answer = {"url": url, "home": str(home.path)} | ({"public_url": settings.PUBLIC_URL} if settings.PUBLIC_URL else {})
    shown = settings.PUBLIC_URL or url
    serving = f"MeshCue is serving {home.path} at {shown}"
    if not (settings.PUBLIC_URL or settings.LAN_HOST):
        printer.answer(answer, f"{serving}\nRun `meshcue` in another terminal to sign in.")
        return
    with closing(connection):
        needs_setup = not access.is_team_server()
        advice = {"next": "Run `meshcue admin` on this machine, for the link that sets up the administrator."}
        printer.answer(answer | (advice if needs_setup else {}), serving)
        # Only a terminal gets the link. A pipe or a file is a log, or an agent.
        if printer.for_people:
            qr_codes.show(shown, sys.stdout)
            if needs_setup:
                link = shown + accounts.setup_link().path
                printer.answer({}, f"Open this link to set up the administrator. It works once, for a day.\n{link}")


def _addresses(host: str) -> tuple[list[str], str]:
    """Those to listen on, which always include loopback for local clients, and the one for links."""
    host = host.strip().lower().removeprefix("[").removesuffix("]")
    if host in (_LOOPBACK, "localhost"):
        return [_LOOPBACK], _LOOPBACK
    if host == "::":
        raise MeshCueError(Code.INVALID_INPUT, "Listening on every IPv6 address is not offered.", "Use --host 0.0.0.0.")
    if host == "0.0.0.0":
        with suppress(MeshCueError):
            return [host], lan.private_address()
        return [host], _LOOPBACK
    name = lan.private_address() if host == "lan" else host
    return list(dict.fromkeys([_LOOPBACK, _resolved(name)])), f"[{name}]" if ":" in name else name


def _resolved(name: str) -> str:
    with suppress(ValueError):
        return str(ipaddress.ip_address(name))
    if re.fullmatch(r"[\w.-]*[a-z][\w.-]*", name):
        with suppress(OSError, UnicodeError):
            return socket.gethostbyname(name)
    remedy = "Give --host `lan`, or an address or name of this computer alone. The port goes in --port."
    raise MeshCueError(Code.INVALID_INPUT, f"{name!r} is not an address or a known host name.", remedy)
