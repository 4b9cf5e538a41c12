"""What a web process sets in its interpreter and its system, so that many callers cost little time and memory."""

import ctypes
import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress

_OPEN_FILES = 10_240
_M_ARENA_MAX = -8
# Twisted loads the first for TLS, which a proxy does. With the second, Autobahn loads WAMP's formats and NumPy.
_UNUSED_BY_DAPHNE = ("OpenSSL", "cbor2")


def apply() -> None:
    """Before any thread starts."""
    # A request gives up the GIL at every query, and a busy thread then keeps it this long: 5 ms by default.
    sys.setswitchinterval(0.0005)
    # A full collection stalls every request. By default one follows each few long lists, whose rows are no garbage.
    gc.set_threshold(10_000, 5, 5)
    _share_one_heap()
    _allow_many_connections()


@contextmanager
def without_unused_libraries() -> Iterator[None]:
    """Around importing Daphne, whose libraries do without these where they are missing."""
    hidden = [name for name in _UNUSED_BY_DAPHNE if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    try:
        yield
    finally:
        for name in hidden:
            del sys.modules[name]


def _share_one_heap() -> None:
    """glibc gives threads heaps of their own, and each grows to the largest answer that its threads ever made."""
    if sys.platform == "linux" and (set_option := getattr(ctypes.CDLL(None), "mallopt", None)):
        set_option(_M_ARENA_MAX, 1)


def _allow_many_connections() -> None:
    """macOS starts a process with room for 256 open files, and each page or wait takes one."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(most, _OPEN_FILES)), most))
