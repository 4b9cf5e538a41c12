"""Remove stored files that nothing refers to, and expired rows."""

from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import timedelta

from meshcue import data_folder
from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import Code, MeshCueError
from meshcue.home import Home

# Far longer than any call takes from storing a file to naming it, and than any two machines' clocks differ.
_SPARED = timedelta(days=1)


def parser() -> Parser:
    made = Parser("gc", __doc__)
    made.add_argument("--dry-run", action="store_true", help="only say what would be removed")
    made.add_argument("--now", action="store_true", help="also what was used in the last day; stop the server first")
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:
    from django.template.defaultfilters import filesizeformat

    home = Home.find(options.home)
    data_folder.start_on_data(home)
    from meshcue.keeping import collecting, turns

    spared = timedelta() if options.now else _SPARED
    with (
        _ready(home, alone=options.now and not options.dry_run),
        turns.turn(home, lambda: printer.progress("Waiting for a backup or another `gc` to end")),
    ):
        collected = collecting.collect(collecting.Patience(spared, spared), dry_run=options.dry_run)

    def told(tally: collecting.Tally) -> str:
        return f"{tally.files:,} ({filesizeformat(tally.bytes)})"

    lines = [f"Files {'to remove' if options.dry_run else 'removed'}: {told(collected.total)}"]
    lines += [f"  {kind}: {told(tally)}" for kind, tally in sorted(collected.removed.items())]
    lines += [f"Expired {name.replace('_', ' ')}: {count:,}" for name, count in collected.rows.items()]
    if collected.recent.files:
        lines.append(f"Spared, as used in the last day: {told(collected.recent)}. To remove those too, use --now.")
    if collected.unknown.files:
        lines.append(f"Left alone, as not MeshCue's: {told(collected.unknown)}")
    answer = {"dry_run": options.dry_run} | asdict(collected.total)
    answer |= {"kinds": {kind: asdict(tally) for kind, tally in collected.removed.items()}, "rows": collected.rows}
    printer.answer(
        answer | {"recent": asdict(collected.recent), "unknown": asdict(collected.unknown)}, "\n".join(lines)
    )


@contextmanager
def _ready(home: Home, *, alone: bool) -> Iterator[None]:
    """With `alone`, no server runs or can start."""

    if not alone:
        data_folder.bring_up_to_date(home)
        yield
        return
    with data_folder.taken(home) as running, data_folder.turn_at_migrating() as postgres:
        if running:
            cause = "--now could remove a file that the running server has just been sent."
            raise MeshCueError(Code.DATA_FOLDER, cause, "Run `meshcue stop` first, or leave --now out.")
        if postgres:
            data_folder.require_no_others(postgres)
        data_folder.migrate_schema(home)
        yield
