"""A web process's life, from migrating to stopping its workers. Its caller holds the data folder's lock."""

import gc
import os
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module

from meshcue import data_folder
from meshcue.home import Home, ServerRecord
from models3d import room

_OPEN_FILES = 10_240


def serve(home: Home, hosts: Sequence[str], ports: Sequence[int], announce: Callable[[int], None]) -> None:
    try:
        _serve(home, hosts, ports, announce)
    except Exception as error:
        if room.is_full(error):
            raise room.refusal() from None
        raise


def _serve(home: Home, hosts: Sequence[str], ports: Sequence[int], announce: Callable[[int], None]) -> None:
    data_folder.prepare_for_geometry()
    _allow_many_connections()
    # Starting makes many objects that last, and none that needs collecting.
    gc.disable()
    data_folder.start_django(home)
    from django.conf import settings
    from django.db import Error

    from meshcue.keeping import upkeep
    from models3d import building, database, jobs, leases, pools, store
    from reviews.activity import follow_ups
    from reviews.models import Presence
    from reviews.people import local_token
    from reviews.webhooks import sender

    if settings.REDIS_URL:
        from models3d.queues import sending

        sending.require_redis()
    # On SQLite this thread's connection stays open from here on, or it would checkpoint after every request.
    data_folder.migrate(home)
    store.clear_scratch(alone=not settings.REDIS_URL)
    # Request bodies are spooled here, because the system's folder may be in memory.
    tempfile.tempdir = str(home.scratch)
    local_token.register(home, settings.LOCAL_TOKEN)
    jobs.fail_interrupted()
    # On Postgres these may be a live process's, so there they run out by themselves.
    if not settings.ON_POSTGRES:
        Presence.objects.all().delete()
    follow_ups.resume()
    database.release()

    def end_expired() -> None:
        jobs.fail_abandoned()
        building.free_abandoned()
        follow_ups.resume()

    def ready(port: int) -> None:
        home.record_server(ServerRecord(port, os.getpid(), running=True))
        announce(port)

    leases.keep(end_expired)
    pools.imports.start_one()
    sender.start()
    upkeep.start()
    try:
        from meshcue.asgi import application
        from meshcue.launcher import Launcher

        import_module(settings.ROOT_URLCONF)
        # Out of the collector's sight, or each full collection would stall every request to look them over.
        gc.freeze()
        gc.enable()
        Launcher(application, hosts, ports, ready).run()
    finally:
        with room.unless_full():
            home.record_stop()
        sender.stop()
        with suppress(Error):
            jobs.fail_own()
        pools.imports.stop()
        pools.interactive.stop()


def _allow_many_connections() -> None:
    """macOS starts a process with room for 256 open files, and each page or wait takes one."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(allowed, min(most, _OPEN_FILES)), most))
