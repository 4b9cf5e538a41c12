"""Check the settings, database, files and workers, and say how to mend each fault."""

from argparse import Namespace
from collections.abc import Callable, Iterator
from dataclasses import asdict
from functools import partial

from meshcue import data_folder
from meshcue.client import config
from meshcue.client.flags import Parser
from meshcue.client.printing import Printer
from meshcue.contract.errors import MeshCueError
from meshcue.home import Home
from meshcue.keeping.doctor.findings import Finding


def parser() -> Parser:
    made = Parser("doctor", __doc__)
    config.add_options(made, server=False)
    return made


def run(options: Namespace, printer: Printer) -> None:
    findings = dict(_examine(Home.find(options.home), printer))
    checks, lines = [], []
    for name, finding in findings.items():
        checks.append({"id": name} | {field: value for field, value in asdict(finding).items() if value})
        lines.append(f"{finding.status:9}{name:15}{finding.message}")
        lines += [f"{'':24}{line}" for line in [*(finding.files or ()), finding.next] if line]
    is_well = all(finding.status != "fault" for finding in findings.values())
    printer.answer({"ok": is_well, "checks": checks}, "\n".join(lines))
    if not is_well:
        raise SystemExit(1)


def _examine(home: Home, printer: Printer) -> Iterator[tuple[str, Finding]]:
    if (started := _finding(partial(_start, home))).status == "fault":
        yield "configuration", started
        return
    from meshcue.keeping.doctor import data, machine

    yield "configuration", _finding(partial(machine.configuration, home))
    printer.progress("Checking the database")
    yield "database", (database := _finding(partial(data.database, home)))
    if database.status == "ok":
        yield "files", _finding(partial(data.files, printer.progress))
    else:
        yield "files", Finding("skipped", "Only a sound database of this release can say which there should be.")
    printer.progress("Checking the server and its workers")
    yield "server", _finding(partial(machine.server, home))
    yield "workers", _finding(machine.workers)
    yield "disk", _finding(partial(machine.disk, home))
    yield "openscad", _finding(machine.openscad)


def _start(home: Home) -> Finding:
    from models3d import store

    data_folder.prepare_for_geometry()
    try:
        data_folder.start_django(home)
    except ValueError as error:
        return Finding("fault", f"A setting cannot be read: {error}.", "Mend the MESHCUE_ variable with that value.")
    return Finding("ok", store.place())


def _finding(check: Callable[[], Finding]) -> Finding:
    """Whatever would refuse another command is a fault here, with the same remedy."""
    try:
        return check()
    except MeshCueError as error:
        return Finding("fault", str(error), error.problem.next)
    except OSError as error:
        return Finding("fault", f"{error}.", "Check that the user who runs MeshCue may read and write there.")
