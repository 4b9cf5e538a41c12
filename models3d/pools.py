"""The server's two pools. They are separate so that an import never delays a pick."""

import os
import threading
from collections.abc import Iterable

from django.conf import settings

from models3d.workers.pool import Pool

_SIZE = min(max((os.cpu_count() or 2) // 2, 2), 4)
_QUIET_SECONDS = 1
_CAD_FORMATS = ("step", "iges", "brep")
_FOR_MARKS = ("models3d.geometry.faceting", "models3d.geometry.features.describing")
_FOR_MARKS_ON_CAD = ("models3d.geometry.brep.faces", "models3d.geometry.brep.surfaces")

imports = Pool(_SIZE, settings.IMPORT_SECONDS, settings.WORKER_BYTES, ("models3d.geometry.importing",))
interactive = Pool(_SIZE, settings.INTERACTIVE_SECONDS, settings.WORKER_BYTES, ("models3d.geometry.anchors",))


def expect_marks(formats: Iterable[str]) -> None:
    """Starts an interactive worker in a moment, unless another import needs the cores by then."""
    on_cad = any(name in _CAD_FORMATS for name in formats)

    def start() -> None:
        if not imports.busy:
            interactive.start_one(_FOR_MARKS + (_FOR_MARKS_ON_CAD if on_cad else ()))

    timer = threading.Timer(_QUIET_SECONDS, start)
    timer.daemon = True
    timer.start()
