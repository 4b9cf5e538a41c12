"""The embedded server's life, from migrating to stopping its workers. Its caller holds the data folder's lock."""

import os
import shutil
import tempfile
from collections.abc import Callable, Sequence
from importlib import import_module

from meshcue import data_folder
from meshcue.home import Home, ServerRecord


def serve(home: Home, hosts: Sequence[str], ports: Sequence[int], announce: Callable[[int], None]) -> None:
    os.umask(0o077)
    os.environ.setdefault("ASGI_THREADS", "32")
    # For the workers. Their matrices are small, and idle BLAS threads spin on the cores that others need.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    data_folder.start_django(home)
    from django.conf import settings
    from django.core.management import call_command

    from models3d import jobs, pools
    from reviews.models import Presence
    from reviews.people import tokens

    # This thread's connection stays open from here on. Without one, SQLite would checkpoint after every request.
    data_folder.migrate(home)
    shutil.rmtree(home.scratch, ignore_errors=True)
    home.scratch.mkdir(exist_ok=True)
    # Request bodies are spooled here, because the system's folder may be in memory.
    tempfile.tempdir = str(home.scratch)
    tokens.register_local(settings.LOCAL_TOKEN)
    jobs.fail_interrupted()
    Presence.objects.all().delete()
    call_command("clearsessions", skip_checks=True)

    def ready(port: int) -> None:
        home.record_server(ServerRecord(port, os.getpid(), running=True))
        announce(port)

    pools.imports.start_one()
    try:
        from meshcue.asgi import application
        from meshcue.launcher import Launcher

        import_module(settings.ROOT_URLCONF)
        Launcher(application, hosts, ports, ready).run()
    finally:
        home.record_stop()
        jobs.fail_interrupted()
        pools.imports.stop()
        pools.interactive.stop()
