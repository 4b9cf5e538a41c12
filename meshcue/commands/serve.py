"""Serve in the foreground."""

import ipaddress
import os
import re
import socket
from collections.abc import Sequence
from contextlib import suppress

from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

_LOOPBACK = "127.0.0.1"
_PORT = 8765


def parser() -> Parser:
    made = Parser("serve", __doc__)
    made.add_argument("--host", default=_LOOPBACK, help="127.0.0.1, `lan` for a private address, or an address")
    made.add_argument("--port", type=int, help=f"default: the one used last, else {_PORT}, else a free one")
    config.add_options(made, server=False)
    return made


def run(words: Sequence[str], printer: Printer) -> None:
    from meshcue import data_folder

    options = parser().parse_args(words)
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
            url = f"http://{shown_host}:{port}"
            text = f"MeshCue is serving {home.path} at {url}\nRun `meshcue` in another terminal to sign in."
            printer.answer({"url": url, "home": str(home.path)}, text)

        from meshcue.embedded import serve

        serve(home, hosts, ports, announce)


def _addresses(host: str) -> tuple[list[str], str]:
    """Those to listen on, which always include loopback for local clients, and the one for links."""
    host = host.strip().lower().removeprefix("[").removesuffix("]")
    if host in (_LOOPBACK, "localhost"):
        return [_LOOPBACK], _LOOPBACK
    if host == "::":
        raise MeshCueError(Code.INVALID_INPUT, "Listening on every IPv6 address is not offered.", "Use --host 0.0.0.0.")
    if host == "0.0.0.0":
        return [host], _private_address() or _LOOPBACK
    name = _private_address() if host == "lan" else host
    if name is None:
        raise MeshCueError(Code.INVALID_INPUT, "This computer has no private address.", "Give --host an address.")
    return list(dict.fromkeys([_LOOPBACK, _resolved(name)])), f"[{name}]" if ":" in name else name


def _resolved(name: str) -> str:
    with suppress(ValueError):
        return str(ipaddress.ip_address(name))
    if re.fullmatch(r"[\w.-]*[a-z][\w.-]*", name):
        with suppress(OSError, UnicodeError):
            return socket.gethostbyname(name)
    remedy = "Give --host `lan`, or an address or name of this computer alone. The port goes in --port."
    raise MeshCueError(Code.INVALID_INPUT, f"{name!r} is not an address or a known host name.", remedy)


def _private_address() -> str | None:
    import psutil

    up = {name for name, link in psutil.net_if_stats().items() if link.isup}
    candidates = [
        (name.startswith(("docker", "br-", "veth", "virbr", "vEthernet", "vmnet", "tun", "utun")), address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if (address := ipaddress.IPv4Address(entry.address)).is_private
        if not (address.is_loopback or address.is_link_local)
    ]
    # Real network cards come before those of containers and tunnels.
    return str(min(candidates)[1]) if candidates else None
