"""`watch --run`: the user's own command, which makes the model."""

import os
import re
import shlex
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from meshcue.client import processes
from meshcue.client.client import Report
from meshcue.client.source_root import SourceRoot
from meshcue.client.uploading import absolute_path
from meshcue.contract.errors import Code, Diagnostic, MeshCueError, Problem
from meshcue.contract.limits import NOTE_CHARACTERS

_PYTHON_PLACE = re.compile(r'^\s*File "(.+)", line (\d+)', re.MULTILINE)
_FEW_RUNS, _MANY_RUNS = 3, 20


class Outputs:
    """Tells the command's own writing from a person's saves, so that it does not start itself for ever.

    Both change a file during a run. Only the command does so in every run, from the first on.
    """

    def __init__(self, watched: set[Path]) -> None:
        self._never_quiet = set(watched)
        self._runs_in_a_row: Counter[Path] = Counter()

    def among(self, changed: set[Path], *, succeeded: bool) -> set[Path]:
        """Of the files that changed during one run."""
        if succeeded:
            self._never_quiet &= changed
            self._runs_in_a_row = Counter({path: self._runs_in_a_row[path] for path in changed})
        self._runs_in_a_row.update(changed)
        least = {path: _FEW_RUNS if path in self._never_quiet else _MANY_RUNS for path in changed}
        return {path for path in changed if self._runs_in_a_row[path] >= least[path]}


def triggers(command: str, named: Sequence[Path], models: Sequence[Path]) -> set[Path]:
    """The `named` files or, without any, those that the command names. Never a model: the command writes those."""
    try:
        words = shlex.split(command, posix=os.name == "posix")
    except ValueError:
        words = command.split()
    found = set(named) or {path for path in map(absolute_path, words) if os.path.isfile(path)}  # noqa: PTH113
    if folder := next(filter(os.path.isdir, found), None):
        raise MeshCueError(Code.INVALID_INPUT, f"{folder} is a folder.", f"Name its files, as in {folder.name}/*.py.")
    if not (found := found - set(models)):
        remedy = "Name them with --source, which stores them too, or with --on."
        raise MeshCueError(Code.INVALID_INPUT, "It is unclear which files should start the --run command.", remedy)
    return found


def rebuild(command: str, root: SourceRoot, tick: Report) -> None:
    with TemporaryDirectory(prefix="meshcue-", ignore_cleanup_errors=True) as scratch:
        finished = processes.run("Running the command", command, Path.cwd(), Path(scratch, "log"), tick, None)
    if not finished.status:
        return
    # People see this, and the folders above the workspace are none of their business.
    said = finished.output.replace(f"{root.folder}{os.sep}", "").replace("\0", "").strip()
    places = [(name, int(line)) for name, line in _PYTHON_PLACE.findall(said) if root.name_of(root.folder / name)]
    file, line = places[-1] if places else (None, None)
    fault = Diagnostic(severity="error", file=file, line=line, message=said[-NOTE_CHARACTERS:] or "It printed nothing.")
    cause = f"The --run command ended with status {finished.status}."
    problem = Problem(code=Code.COMPILE_FAILED, message=cause, next="Mend it and save again.", diagnostics=[fault])
    raise MeshCueError.of(problem)
