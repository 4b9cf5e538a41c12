"""A web process's life, from migrating to stopping its workers. Its caller holds the data folder's lock."""

import gc
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module

from meshcue import data_folder, tuning
from meshcue.client import starting
from meshcue.contract import catalogue
from meshcue.home import Home, ServerRecord
from models3d import room


def serve(home: Home, hosts: Sequence[str], ports: Sequence[int], announce: Callable[[int], None]) -> None:
    try:
        _serve(home, hosts, ports, announce)
    except Exception as error:
        if room.is_full(error):
            raise room.refusal() from None
        raise


def _serve(home: Home, hosts: Sequence[str], ports: Sequence[int], announce: Callable[[int], None]) -> None:
    data_folder.prepare_for_geometry()
    tuning.apply()
    starting.skip_pydantic_plugins()
    with starting.loading():
        # First: for each file of messages, pydantic looks through every module that is loaded.
        catalogue.operations()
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
        # Migrating leaves much garbage, and the collector never again sees what is there after loading.
        gc.collect()
        with starting.loading(), tuning.without_unused_libraries():
            from meshcue.asgi import application
            from meshcue.launcher import Launcher

            import_module(settings.ROOT_URLCONF)
        Launcher(application, hosts, ports, ready).run()
    finally:
        with room.unless_full():
            home.record_stop()
        sender.stop()
        with suppress(Error):
            jobs.fail_own()
        pools.imports.stop()
        pools.interactive.stop()
