"""Copy the database and the stored files into one file, while the server runs."""

from argparse import Namespace
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path

from meshcue import data_folder
from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home


def parser() -> Parser:
    made = Parser("backup", __doc__)
    made.add_argument("path", nargs="?", default=".", help="a new file, or a folder for one; default: this folder")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:

    home, target = Home.find(options.home), _target(options.path)
    data_folder.start_on_data(home)
    from meshcue.keeping import faults, turns
    from meshcue.keeping.backups import reading, writing
    from models3d import integrity

    def fault_of(key: str) -> integrity.Fault | None:
        printer.progress(f"Verifying {key}")
        # One that is sound in the store was published after the backup was taken.
        if key not in keys:
            return integrity.fault_of(key)
        return None if backup.holds_sound(key) else "damaged"

    with turns.turn(home, lambda: printer.progress("Waiting for another backup or `gc` to end")):
        written = writing.write(home, target, printer.progress)
        with reading.opened(target) as backup:
            keys = set(backup.keys)
            faulty = faults.find(fault_of)[1] if written.is_current else []
    problems = [*map(str, faulty)]
    if written.database_damage:
        problems.append(f"The database is damaged ({written.database_damage}), so this backup cannot be restored.")
    size = target.stat().st_size
    answer = {"backup": str(target), "bytes": size, "files": len(keys)}
    told = f"Wrote {target} ({size:,} bytes). It holds secrets, so keep it private."
    if not problems:
        printer.answer(answer, told)
        return
    printer.answer(answer | {"problems": problems, "faults": [*map(asdict, faulty)]}, "\n".join([told, *problems]))
    raise SystemExit(1)


def _target(typed: str) -> Path:
    path = Path(typed).expanduser().absolute()
    if path.is_dir() or typed.endswith(("/", "\\")):
        path /= f"meshcue-{datetime.now(UTC):%Y%m%d-%H%M%S}.zip"
    if path.exists():
        raise MeshCueError(Code.CONFLICT, f"{path} exists already.", "Give another name, or a folder.")
    return path
