"""Verify a backup and put it in place, on SQLite or Postgres."""

import os
from argparse import Namespace
from dataclasses import asdict
from pathlib import Path

from meshcue import data_folder
from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home


def parser() -> Parser:
    made = Parser("restore", __doc__)
    made.add_argument("backup", help="a file from `meshcue backup`")
    ways = made.add_mutually_exclusive_group()
    ways.add_argument("--replace", action="store_true", help="replace the data that is there, after backing it up")
    ways.add_argument("--check", action="store_true", help="only verify the backup")
    ways.add_argument("--mend", action="store_true", help="only put back missing and damaged files; the server may run")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:
    home, path = Home.find(options.home), Path(options.backup).expanduser()
    os.umask(0o077)
    try:
        if options.mend:
            _mend(home, path, printer)
        else:
            _restore(home, path, printer, check=options.check, replace=options.replace)
    except OSError as error:
        cause = f"The restore stopped: {error}."
        raise MeshCueError(Code.DATA_FOLDER, cause, "Mend that, and run the same command again.") from None


def _restore(home: Home, path: Path, printer: Printer, *, check: bool, replace: bool) -> None:

    data_folder.start_django(home)
    from meshcue.keeping.backups import reading, restoring, snapshots

    with reading.opened(path) as backup, reading.verified(backup, printer.progress) as database:
        with snapshots.open_sqlite(database) as copy:
            (projects,) = copy.execute("SELECT count(*) FROM reviews_project").fetchone()
        manifest = backup.manifest
        answer = {"created": manifest.created.isoformat(), "release": manifest.release, "projects": projects}
        answer["files"] = len(backup.keys)
        what = f"the backup of {manifest.created:%Y-%m-%d %H:%M} UTC (projects: {projects:,})"
        if check:
            printer.answer({"restored": False} | answer, f"Verified {what}.")
            return
        with data_folder.taken(home) as running:
            if running:
                cause = f"A server for {home.path} is running at {running.transport.url}."
                raise MeshCueError(Code.DATA_FOLDER, cause, "Run `meshcue stop` first.")
            restored = restoring.restore(home, backup, database, printer.progress, replace=replace)
    lines = [f"Restored {what}.", *restored.notices]
    if restored.replaced:
        answer["replaced"] = str(restored.replaced)
        lines.append(f"What was there is kept in {restored.replaced}.")
    printer.answer({"restored": True} | answer | {"notices": restored.notices}, "\n".join(lines))


def _mend(home: Home, path: Path, printer: Printer) -> None:

    data_folder.start_on_data(home)
    data_folder.bring_up_to_date(home)
    from meshcue.keeping import faults
    from meshcue.keeping.backups import reading
    from models3d import installation, integrity

    installation.require_own()
    with reading.opened(path) as backup:
        faulty = faults.find(integrity.fault_of)[1]
        left = [file for file in faulty if not backup.holds_sound(file.key)]
        mended = sorted({file.key for file in faulty} - {file.key for file in left})
        for key in mended:
            backup.put_back(key)
    lines = [f"Files mended: {len(mended):,}.", *(f"Not in this backup: {file}" for file in left)]
    printer.answer({"mended": mended, "faults": [*map(asdict, left)]}, "\n".join(lines))
    if left:
        raise SystemExit(1)
