"""This computer's private address, and the listener on it that Open on phone adds to a server on loopback."""

import ipaddress
import os
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

Close = Callable[[], None]
_LOOK_SECONDS = 5
_VIRTUAL_CARDS = ("docker", "br-", "bridge", "veth", "virbr", "virtualbox", "vboxnet", "vmnet", "vmware", "tun", "utun")


def private_address() -> str:
    if chosen := os.environ.get("MESHCUE_LAN_ADDRESS", "").strip():
        with suppress(ValueError):
            if (given := ipaddress.IPv4Address(chosen)).is_private and not given.is_unspecified:
                return chosen
        cause = f"MESHCUE_LAN_ADDRESS is {chosen}, which is not a private IPv4 address."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Give one such as 192.168.1.20, or unset it.")
    import psutil

    up = {name for name, link in psutil.net_if_stats().items() if link.isup}
    candidates = [
        (name.lower().startswith(_VIRTUAL_CARDS), address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == socket.AF_INET
        if (address := ipaddress.IPv4Address(entry.address)).is_private
        if not (address.is_loopback or address.is_link_local)
    ]
    if not candidates:
        raise MeshCueError(Code.CONFLICT, "This computer has no private address.", "Connect it to your network first.")
    # Real network cards come before those of containers and tunnels.
    return str(min(candidates)[1])


class Listener:
    """While it is on, it follows the computer from one address to the next. The data folder remembers that it is on."""

    def __init__(self) -> None:
        self.address = ""
        """Empty while it is off, or the computer is on no network."""
        self.port = 0
        self._listen: Callable[[str], Close] | None = None
        self._close: Close | None = None
        self._turn = threading.RLock()
        self._until_off: threading.Event | None = None

    @property
    def is_on(self) -> bool:
        return self._until_off is not None

    def attach(self, home: Home, port: int, listen: Callable[[str], Close]) -> None:
        """`listen` opens the server's port on one more address. It is never called from the thread that attaches."""
        self._home, self.port, self._listen = home, port, listen
        if home.lan.exists():
            self._start_following()

    def turn_on(self) -> str:
        """The address."""
        with self._turn:
            self._move()
            if not self.is_on:
                self._home.write(self._home.lan.name, "")
                self._start_following()
            return self.address

    def turn_off(self) -> None:
        with self._turn:
            if self._until_off:
                self._home.lan.unlink(missing_ok=True)
                self._until_off.set()
                self._until_off = None
                self._leave()

    def _start_following(self) -> None:
        self._until_off = threading.Event()
        threading.Thread(target=self._follow, args=[self._until_off], name="lan", daemon=True).start()

    def _follow(self, off: threading.Event) -> None:
        while not off.is_set():
            # Without a network it keeps what it has: the same address usually comes back, and pages then carry on.
            with self._turn, suppress(MeshCueError):
                if not off.is_set():
                    self._move()
            off.wait(_LOOK_SECONDS)

    def _move(self) -> None:
        if not self._listen:
            cause = "This server cannot add a listener."
            raise MeshCueError(Code.CONFLICT, cause, "Set MESHCUE_PUBLIC_URL to the address that others use.")
        if (address := private_address()) != self.address:
            self._leave()
            self._close, self.address = self._listen(address), address

    def _leave(self) -> None:
        if self._close:
            self._close()
        self._close, self.address = None, ""


listener = Listener()
