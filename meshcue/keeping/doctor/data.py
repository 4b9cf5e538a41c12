"""Checks of the database and the stored files."""

from collections.abc import Callable

from django.conf import settings

from meshcue import data_folder
from meshcue.home import Home
from meshcue.keeping import faults
from meshcue.keeping.backups import snapshots
from meshcue.keeping.doctor.findings import Finding
from models3d import installation, integrity, store

_RESTORE = "Stop the server, and run `meshcue restore --replace BACKUP`."


def database(home: Home) -> Finding:
    """`ok` only if this release's models can read it."""
    if settings.ON_POSTGRES:
        with data_folder.connect_directly() as live:
            name = f"Postgres {live.info.server_version // 10_000}"
            applied = snapshots.applied(live) if data_folder.require_usable(live) else set()
    else:
        name, path, applied = "SQLite", snapshots.live_sqlite(), set()
        if path.exists() and path.stat().st_size:
            if damage := snapshots.damage_in(path):
                return Finding("fault", f"{path} is damaged: {damage}.", _RESTORE)
            with snapshots.open_sqlite(path) as file:
                applied = snapshots.applied(file) if file.execute("SELECT 1 FROM sqlite_master").fetchone() else set()
    if not applied and store.holds_lasting_files():
        cause = f"The database is missing or empty, but {store.place()} holds a team's files."
        return Finding("fault", cause, "Check DATABASE_URL. If the database is lost, run `meshcue restore BACKUP`.")
    if not applied:
        return Finding("skipped", f"There is no data yet. The first server to start makes the {name} database.")
    data_folder.require_not_newer(home, applied - snapshots.known())
    if applied != snapshots.known():
        remedy = "Stop any older server and run `meshcue serve`, which migrates it."
        return Finding("warning", f"The {name} database is of an earlier release.", remedy)
    return Finding("ok", f"The {name} database is sound, and of this release.")


def files(report: Callable[[str], None]) -> Finding:
    installation.require_own()

    def fault_of(key: str) -> integrity.Fault | None:
        report(f"Checking {key}")
        return integrity.fault_of(key)

    count, faulty = faults.find(fault_of)
    if not faulty:
        return Finding("ok", f"Files in {store.place()} that match their hashes: all {count:,}.")
    remedy = "Mend each as its own entry says."
    if store.is_in_bucket():
        remedy += " Then empty `cache` in every machine's data folder, which may hold the damaged copy."
    return Finding("fault", f"Missing or damaged in {store.place()}: {len(faulty):,} of {count:,}.", remedy, faulty)
