"""Answers that are kept for a moment, because every page of a project asks the same thing after each event.

Access is checked each time, and a handler's `stamp` is read from the database each time, so no process can give an
answer that another's change has outdated.
"""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import NamedTuple, TypeVar

from api.call import Call
from meshcue.contract import limits
from meshcue.contract.operation import API_ROOT

T = TypeVar("T")
_MOST_BYTES = 32 * limits.MIB
_ENTRY_BYTES = 1024
_LIFETIME_SECONDS = 60
_SIGNED = f"{API_ROOT}/downloads/".encode()


class _Kept(NamedTuple):
    stamp: Hashable
    content: bytes
    expires: float


_kept: OrderedDict[Hashable, _Kept] = OrderedDict()
"""The oldest first."""
_bytes = 0
_lock = threading.Lock()


def recalled(call: Call, question: Hashable, stamp: Hashable, answer: Callable[[], bytes | T]) -> bytes | T:
    """`stamp` was read before `answer` runs, so what is kept is never older than its stamp. Only bytes are kept."""
    shared = call.project.pk, question
    own = *shared, call.caller.reference, call.origin
    for slot in (shared, own):
        if (kept := _kept.get(slot)) and kept.stamp == stamp and kept.expires > time.monotonic():
            return kept.content
    content = answer()
    if isinstance(content, bytes):
        # A signed address is its caller's alone.
        _keep(own if _SIGNED in content else shared, _Kept(stamp, content, time.monotonic() + _LIFETIME_SECONDS))
    return content


def _keep(slot: Hashable, entry: _Kept) -> None:
    global _bytes
    with _lock:
        if earlier := _kept.pop(slot, None):
            _bytes -= _size(earlier)
        _kept[slot] = entry
        _bytes += _size(entry)
        while _kept and (_bytes > _MOST_BYTES or next(iter(_kept.values())).expires < time.monotonic()):
            _bytes -= _size(_kept.popitem(last=False)[1])


def _size(entry: _Kept) -> int:
    return len(entry.content) + _ENTRY_BYTES
