"""Do geometry for the servers that share this REDIS_URL."""

import os
import signal
import sys
from argparse import Namespace
from typing import Any

from meshcue import data_folder
from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

_QUEUES = ("imports", "interactive")


def parser() -> Parser:
    made = Parser("worker", __doc__)
    made.add_argument("--queue", action="extend", nargs="+", choices=_QUEUES, help="default: both, kept apart")
    made.add_argument("--check", action="store_true", help="only test that this machine's worker is running")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:
    from django.conf import settings

    home, queues = Home.find(options.home), sorted(set(options.queue or _QUEUES))
    data_folder.prepare_for_geometry()
    data_folder.start_django(home)
    if not settings.REDIS_URL:
        remedy = "Set the same REDIS_URL for the server and its workers. Without one, the server needs no worker."
        raise MeshCueError(Code.INVALID_INPUT, "REDIS_URL is not set.", remedy)
    from models3d import store
    from models3d.queues import sending

    if options.check:
        if missing := [queue for queue in queues if not sending.QueuedPool(queue).has_workers(here=True)]:
            cause = f"No worker on this machine serves {' or '.join(missing)}."
            raise MeshCueError(Code.SERVER_UNAVAILABLE, cause, "Start `meshcue worker`, and check that Redis is up.")
        printer.answer({"queues": queues}, "The worker is running.")
        return
    sending.require_redis()
    # An SQLite database is its server's to migrate.
    if settings.ON_POSTGRES:
        data_folder.migrate(home)
    store.clear_scratch(alone=False)
    _supervise(home, queues, printer)


def _supervise(home: Home, queues: list[str], printer: Printer) -> None:
    """One Celery worker a queue, since Celery shares a worker's places among all of its queues."""
    import multiprocessing
    from multiprocessing.connection import wait

    context = multiprocessing.get_context("spawn")
    heard, tell = context.Pipe(duplex=False)
    children = [context.Process(target=_serve, args=[home, queue, tell]) for queue in queues]
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        for child in children:
            child.start()
        waiting = set(queues)
        while wait([heard, *(child.sentinel for child in children)]) == [heard]:
            waiting.discard(heard.recv())
            if not waiting:
                printer.answer({"queues": queues}, f"MeshCue is working on: {', '.join(queues)}")
        raise MeshCueError(Code.WORKER_FAILED, "A queue's process has ended.", "Start the worker again.")
    except KeyboardInterrupt:
        pass
    finally:
        for child in filter(context.Process.is_alive, children):
            child.terminate()
        for child in filter(context.Process.is_alive, children):
            child.join()


def _serve(home: Home, queue: str, tell: Any) -> None:
    from models3d.workers import process

    process.prepare((), yields=False)
    if sys.platform != "win32":
        # Ctrl-C reaches only the command, which then lets the work under way finish.
        os.setpgid(0, 0)
    data_folder.start_django(home)
    from models3d.queues import serving

    serving.serve(queue, lambda: tell.send(queue))
