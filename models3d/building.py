import threading
from weakref import WeakValueDictionary

_builders: "WeakValueDictionary[str, threading.RLock]" = WeakValueDictionary()
_builders_lock = threading.Lock()


def one_at_a_time(key: str) -> threading.RLock:
    """Held while `key` is built, so that two callers at once cause one build."""
    with _builders_lock:
        return _builders.setdefault(key, threading.RLock())
