"""A web process's life, from migrating to stopping its workers. Its caller holds the data folder's lock."""

import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module

from meshcue import data_folder
from meshcue.home import Home, ServerRecord


def serve(home: Home, hosts: Sequence[str], ports: Sequence[int], announce: Callable[[int], None]) -> None:
    data_folder.prepare_for_geometry()
    os.environ.setdefault("ASGI_THREADS", "32")
    data_folder.start_django(home)
    from django.conf import settings
    from django.core.management import call_command
    from django.db import Error

    from models3d import building, database, jobs, leases, pools, store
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
    # On Postgres these may be a live process's, so there they run out by themselves.
    if not settings.ON_POSTGRES:
        jobs.fail_interrupted()
        Presence.objects.all().delete()
    call_command("clearsessions", skip_checks=True)
    database.release()

    def end_expired() -> None:
        jobs.fail_abandoned()
        building.free_abandoned()

    def ready(port: int) -> None:
        home.record_server(ServerRecord(port, os.getpid(), running=True))
        announce(port)

    leases.keep(end_expired)
    pools.imports.start_one()
    sender.start()
    try:
        from meshcue.asgi import application
        from meshcue.launcher import Launcher

        import_module(settings.ROOT_URLCONF)
        Launcher(application, hosts, ports, ready).run()
    finally:
        home.record_stop()
        sender.stop()
        with suppress(Error):
            jobs.fail_own()
        pools.imports.stop()
        pools.interactive.stop()
