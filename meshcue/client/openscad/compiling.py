"""From a design and its values to a model file, or to errors that its author can act on."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from meshcue.client.openscad import messages
from meshcue.client.openscad.imports import holds_no_shape
from meshcue.client.openscad.packages import make_repeatable
from meshcue.client.openscad.program import library_folders
from meshcue.client.openscad.running import Run, Runner
from meshcue.client.source_root import SourceRoot
from meshcue.contract.errors import Code, Diagnostic, MeshCueError, Problem
from meshcue.contract.files.text import as_utf8
from meshcue.contract.notices import Notice
from meshcue.contract.sources import Value, leaves

SHEET_MILLIMETRES = 0.2
_IS_FLAT = "Current top level object is not a 3D object"
_IS_EMPTY = "Current top level object is empty"
_EMPTY_STL_BYTES = 84


@dataclass(frozen=True)
class Compiled:
    model: Path
    files: set[Path]
    """The code and data that went into it."""
    diagnostics: list[Diagnostic]
    notices: list[Notice]


def compile_design(runner: Runner, root: SourceRoot, values: Mapping[str, Value], watched: set[Path]) -> Compiled:
    name = runner.design.main.name
    run = runner.solid(values)
    files = run.files | set(runner.design.code)
    watched |= files
    diagnostics, notices = _checked(runner, root, run), []
    if run.status and _IS_FLAT in run.output:
        run = runner.sheet(values, SHEET_MILLIMETRES)
        _checked(runner, root, run)
        message = f"{name} is a 2D design. It is shown as a sheet {SHEET_MILLIMETRES} mm thick."
        notices.append(Notice(code="SHOWN_AS_SHEET", message=message))
        diagnostics = messages.abridged([Diagnostic(severity="warning", message=message), *diagnostics])
    made = run.result.stat().st_size if run.result.exists() else 0
    if (run.status and _IS_EMPTY in run.output) or (not run.status and made <= _EMPTY_STL_BYTES):
        remedy = "Call a module at the top level, and check that no difference() or intersection() removes it all."
        fault = Diagnostic(severity="error", file=root.label(runner.design.main), message="The result is empty.")
        raise _failure(Code.MODEL_EMPTY, f"{name} compiles to nothing.", remedy, [fault, *diagnostics])
    if run.status:
        last = run.output.strip().rpartition("\n")[2][:500]
        fault = Diagnostic(severity="error", message=last or "OpenSCAD gave no reason.")
        cause = f"OpenSCAD ended with status {run.status} on {name}."
        raise _failure(Code.COMPILE_FAILED, cause, "Open it in OpenSCAD to see why.", [fault, *diagnostics])
    if run.result.suffix == ".3mf":
        make_repeatable(run.result)
    return Compiled(run.result, files, diagnostics, notices)


def refuse_stray_reads(
    runner: Runner, root: SourceRoot, values: Mapping[str, Value], proposed: Mapping[str, Value]
) -> None:
    """Text can name a file, as in `import(name)`. It may not lead out of the workspace, nor a reviewer's to any file.

    One of the Customizer's choices is the author's own text, and may lead anywhere.
    """

    def is_free_text(name: str) -> bool:
        parameter = runner.design.parameters.get(name)
        choices = [choice.value for choice in parameter.choices or ()] if parameter else []
        is_authors = values[name] in (*choices, runner.design.defaults[name])
        return not is_authors and any(isinstance(leaf, str) for leaf in leaves(values[name]))

    texts = set(filter(is_free_text, values))
    for suspects, may_stay_inside in ((texts - set(proposed), True), (texts & set(proposed), False)):
        read = runner.listing(values).files - set(runner.design.code) if suspects else set()
        stray = {path for path in read if not (may_stay_inside and root.name_of(path))}
        if stray and stray - runner.listing({name: values[name] for name in values if name not in suspects}).files:
            # Whether such a file exists is not said either.
            where = "outside the workspace, or a hidden one" if may_stay_inside else "that the design does not read"
            cause = f"The text given for {', '.join(sorted(suspects))} names a file {where}."
            raise MeshCueError(Code.INVALID_INPUT, cause, "To use that file, name it in the code itself.")


def library_name(root: SourceRoot, path: Path) -> str:
    """As an `include` would name it."""
    inside = (path.relative_to(folder) for folder in library_folders() if path.is_relative_to(folder))
    return next((name.as_posix() for name in inside), None) or root.label(path)


def _checked(runner: Runner, root: SourceRoot, run: Run) -> list[Diagnostic]:
    known: dict[str, tuple[str, bool]] = {}

    def locate(named: str) -> tuple[str, bool]:
        if named not in known:
            path = runner.path_of(named)
            is_own = path in runner.design.code or bool(root.name_of(path))
            known[named] = (root.label(path) if is_own else library_name(root, path), is_own)
        return known[named]

    output = run.output.replace(f"'{root.folder.as_posix()}/", "'")
    output = output.replace(' of "<stdin>"', f' of "{root.label(runner.design.main)}"')
    found = messages.diagnostics_of(output, locate)
    for path in sorted(filter(holds_no_shape, run.files)):
        message = f"The imported file '{root.label(path)}' holds no shape: it is empty, cut off or of another kind."
        found.append(Diagnostic(severity="error", message=message))
    found = [_placed(runner, root, entry) for entry in messages.abridged(found)]
    if found and (first := found[0]).severity == "error":
        place = ", line ".join(str(part) for part in (first.file, first.line) if part)
        cause = f"{runner.design.main.name} does not compile. {place}{': ' * bool(place)}{first.message}"
        raise _failure(Code.COMPILE_FAILED, cause, "Mend what `diagnostics` lists. No version was made.", found)
    return found


def _placed(runner: Runner, root: SourceRoot, entry: Diagnostic) -> Diagnostic:
    """2021.01 does not say where a missing file is named, and counts the lines that follow the main file."""
    design = runner.design
    if entry.file == root.label(design.main) and entry.line:
        last = as_utf8(design.code[design.main]).rstrip().count(b"\n") + 1
        return entry.model_copy(update={"line": min(entry.line, last)})
    quoted = re.search(r"\s'(.+?)'(?!\w)", entry.message) if entry.severity == "error" and not entry.file else None
    if not quoted:
        return entry
    naming = re.compile(rb'[<"/]%s[>"]' % re.escape(quoted[1].strip('"').rpartition("/")[2].encode()))
    for path, saved in design.code.items():
        if found := naming.search(code := as_utf8(saved)):
            return entry.model_copy(update={"file": root.label(path), "line": code.count(b"\n", 0, found.start()) + 1})
    return entry


def _failure(code: Code, cause: str, remedy: str, diagnostics: list[Diagnostic]) -> MeshCueError:
    return MeshCueError.of(Problem(code=code, message=cause, next=remedy, diagnostics=messages.abridged(diagnostics)))
