"""A worker's recent artifacts. Search trees live as long as their scene, so this keeps those too."""

from collections import OrderedDict
from typing import TYPE_CHECKING
from weakref import WeakValueDictionary

from meshcue.contract import limits
from models3d import store

if TYPE_CHECKING:
    from models3d.geometry.scene import Scene

_BUDGET_BYTES = 256 * limits.MIB
# More than a team marks at once: taken in turn, one too many would have each of them loaded every time.
_MOST = 64
_recent: OrderedDict[str, tuple["Scene", int]] = OrderedDict()
# A matching or a study outlives its scenes' turn here. Loading one of those again would build all its trees twice.
_alive: WeakValueDictionary[str, "Scene"] = WeakValueDictionary()


def load(artifact: str) -> "Scene":
    from models3d.geometry.artifact import read_artifact

    with store.path(store.artifact_key(artifact)).open("rb") as file:
        return read_artifact(file)


def warm(artifact: str) -> "Scene":
    if artifact not in _recent:
        size = store.path(store.artifact_key(artifact)).stat().st_size
        while _recent and (len(_recent) >= _MOST or size + sum(held for _, held in _recent.values()) > _BUDGET_BYTES):
            _recent.popitem(last=False)
        scene = _alive[artifact] = _alive.get(artifact) or load(artifact)
        _recent[artifact] = scene, size
    _recent.move_to_end(artifact)
    return _recent[artifact][0]
