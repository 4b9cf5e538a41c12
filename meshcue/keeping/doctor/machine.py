"""Checks of this computer and of the processes that serve the team."""

import os
import shlex
import shutil
import tempfile
from pathlib import Path

from django.conf import settings
from django.template.defaultfilters import filesizeformat

from meshcue import data_folder
from meshcue.client import local_server
from meshcue.client.openscad.program import find_program
from meshcue.contract import limits
from meshcue.contract.errors import MeshCueError
from meshcue.home import Home
from meshcue.keeping.doctor.findings import Finding
from models3d import pools, store
from models3d.tasks import libraries

_FULL_BYTES = 64 * limits.MIB
# The largest upload, spooled and then stored, and its artifact.
_LOW_BYTES = 3 * limits.FILE_BYTES


def configuration(home: Home) -> Finding:
    """The settings have been read by now, and any that cannot be were refused."""
    exposed = [path for path in (home.token, home.path / "secret_key") if path.exists() and path.stat().st_mode & 0o077]
    if exposed and os.name == "posix":
        command = shlex.join(["chmod", "600", *map(str, exposed)])
        return Finding("fault", f"Others may read {exposed[0]}, if they can enter its folder.", f"Run `{command}`.")
    parts = "Postgres" if settings.ON_POSTGRES else "SQLite", "Redis" if settings.REDIS_URL else "no Redis"
    return Finding("ok", f"{home.path}, with {', '.join(parts)} and files in {store.place()}.")


def server(home: Home) -> Finding:
    if running := local_server.find(home, timeout=5):
        running.transport.close()
        local_server.require_this_release(running, home)
        return Finding("ok", f"It answers at {running.transport.url}.")
    record = home.server()
    if record and record.running and not data_folder.is_free(home, 2):
        cause = "A process holds the data folder, but no server answers."
        return Finding("fault", cause, f"See {home.log}, and run `meshcue stop --force`.")
    return Finding("ok", "None is running for this data folder.")


def workers() -> Finding:
    if settings.REDIS_URL:
        from models3d.queues import sending

        sending.require_redis()
        if idle := [queue for queue in ("imports", "interactive") if not sending.QueuedPool(queue).has_workers()]:
            remedy = "Start `meshcue worker` of this release, with the same DATABASE_URL, REDIS_URL and secret key."
            return Finding("fault", f"No worker serves {' or '.join(idle)}.", remedy)
        return Finding("ok", "Both queues have workers.")
    pool = pools.local("imports")
    try:
        error = pool.run(libraries.failure_to_load)
    finally:
        pool.stop()
    if error:
        remedy = "On Debian, run `apt-get install libgl1 libx11-6 libexpat1`. Otherwise install MeshCue again."
        return Finding("fault", f"A worker cannot load its libraries: {error}.", remedy)
    return Finding("ok", "A worker starts, and loads the mesh and CAD libraries.")


def disk(home: Home) -> Finding:
    folders = [home.path, *filter(Path.exists, store.local_folders())]
    for folder in folders:
        try:
            tempfile.TemporaryFile(dir=folder).close()
        except OSError as error:
            remedy = "Free some space there, or give the folder to the user who runs MeshCue."
            return Finding("fault", f"{folder} cannot be written to: {error.strerror}.", remedy)
    free, folder = min((shutil.disk_usage(folder).free, folder) for folder in folders)
    message = f"{filesizeformat(free)} is free at {folder}."
    if free >= _LOW_BYTES:
        return Finding("ok", message)
    remedy = f"Run `meshcue gc`, delete what you no longer need from {home.path / 'backups'}, or enlarge the disk."
    return Finding("fault" if free < _FULL_BYTES else "warning", message, remedy)


def openscad() -> Finding:
    try:
        program = find_program()
    except MeshCueError as error:
        was_chosen = bool(os.environ.get("MESHCUE_OPENSCAD", "").strip())
        return Finding("fault" if was_chosen else "warning", str(error), error.problem.next)
    return Finding("ok", f"{program.name} is at {program.path}.")
