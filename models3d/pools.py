"""The server's two pools, in this process or behind Celery. They are separate so that an import never delays a pick."""

import os
import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, TypeVar

from django.conf import settings

from models3d import database
from models3d.workers.pool import Pool

if TYPE_CHECKING:
    from models3d.queues.sending import QueuedPool

T = TypeVar("T")
SIZE: int = settings.WORKER_PROCESSES or min(max((os.cpu_count() or 2) // 2, 2), 4)
_QUIET_SECONDS = 1
_CAD_FORMATS = ("step", "iges", "brep")
_FOR_MARKS = ("models3d.geometry.faceting", "models3d.geometry.features.describing")
FOR_ALL_MARKS = (*_FOR_MARKS, "models3d.geometry.brep.faces", "models3d.geometry.brep.surfaces")
_LIMITS = {
    "imports": (settings.IMPORT_SECONDS, "models3d.geometry.importing"),
    "interactive": (settings.INTERACTIVE_SECONDS, "models3d.geometry.anchors"),
}


def local(queue: str) -> Pool:
    seconds, module = _LIMITS[queue]
    return Pool(SIZE, seconds, settings.WORKER_BYTES, (module,), yields=queue == "imports")


class Workers:
    """A pool, for callers that also use the database: none of them keeps a connection while it waits."""

    def __init__(self, queue: str) -> None:
        self.pool: Pool | QueuedPool
        if settings.REDIS_URL:
            from models3d.queues import sending

            self.pool = sending.QueuedPool(queue)
        else:
            self.pool = local(queue)
        self.start_one, self.warm_up, self.stop = self.pool.start_one, self.pool.warm_up, self.pool.stop

    def run(self, task: Callable[[], T], *, about: str = "", check: Callable[[], None] = lambda: None) -> T:
        database.release()
        return self.pool.run(task, about=about, check=check)


imports = Workers("imports")
interactive = Workers("interactive")


def expect_marks(formats: Iterable[str]) -> None:
    """Starts an interactive worker in a moment, unless another import needs the cores by then."""
    on_cad = any(name in _CAD_FORMATS for name in formats)

    def start() -> None:
        if not imports.pool.busy:
            interactive.start_one(FOR_ALL_MARKS if on_cad else _FOR_MARKS)

    timer = threading.Timer(_QUIET_SECONDS, start)
    timer.daemon = True
    timer.start()
