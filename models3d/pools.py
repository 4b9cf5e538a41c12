"""The server's two pools. They are separate so that an import never delays a pick."""

import os

from django.conf import settings

from models3d.workers.pool import Pool

_SIZE = min(max((os.cpu_count() or 2) // 2, 2), 4)

imports = Pool(_SIZE, settings.IMPORT_SECONDS, settings.WORKER_BYTES, ("models3d.geometry.importing",))
interactive = Pool(_SIZE, settings.INTERACTIVE_SECONDS, settings.WORKER_BYTES, ("models3d.geometry.anchors",))
