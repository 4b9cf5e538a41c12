"""From the paths that a caller names to model files and their source. A `.scad` file is compiled here."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from meshcue.client.client import Report
from meshcue.client.openscad import customizer, messages, values
from meshcue.client.openscad.compiling import compile_design, library_name, refuse_stray_reads
from meshcue.client.openscad.design import Design, read_design
from meshcue.client.openscad.program import find_program
from meshcue.client.openscad.running import Runner
from meshcue.client.source_root import SourceRoot
from meshcue.contract import sources
from meshcue.contract.errors import Code, Diagnostic, MeshCueError
from meshcue.contract.files.text import as_utf8
from meshcue.contract.notices import Notice
from meshcue.contract.sources import Build, Parameter, Value


@dataclass(frozen=True)
class Recipe:
    models: Sequence[Path]
    attached: Sequence[Path] = ()
    parameters: Mapping[str, Any] = field(default_factory=dict)
    typed: Sequence[str] = ()
    """`name=value`, as on a command line."""
    parameter_set: str | None = None
    proposed: Mapping[str, Value] = field(default_factory=dict)
    """A reviewer's values, which are trusted least."""


@dataclass
class Built:
    compiled: dict[Path, Path] = field(default_factory=dict)
    """The model that each `.scad` file gave."""
    source: dict[str, Path | bytes] = field(default_factory=dict)
    """By name, the main file first. Code is held as it was compiled, whatever has been saved since."""
    build: Build | None = None
    notices: list[Notice] = field(default_factory=list)


def is_code(path: Path) -> bool:
    return path.suffix.lower() == ".scad"


def build(recipe: Recipe, workspace: Path, scratch: Path, tick: Report, watched: set[Path]) -> Built:
    """`watched` gets each path at which a change would matter, also when this fails."""
    mains = {path: path.parent.resolve() / path.name for path in recipe.models if is_code(path)}
    if not mains and (recipe.parameters or recipe.typed or recipe.parameter_set):
        raise MeshCueError(Code.INVALID_INPUT, "Parameters apply only to a .scad file.", "Leave them out.")
    # A script in the workspace may write its model anywhere.
    scripts = [path for path in recipe.attached if SourceRoot(workspace).name_of(path)]
    root = SourceRoot.of(next(iter([*mains, *scripts, *recipe.models])), workspace)
    watched.update(recipe.attached)
    attached = {_attached_name(root, path): path for path in recipe.attached}
    designs = {path: read_design(main, watched) for path, main in mains.items()}
    built = _compile(recipe, designs, root, scratch, tick, watched) if designs else Built()
    built.source |= {name: path for name, path in attached.items() if name not in built.source}
    if len(built.source) > sources.MOST_FILES:
        cause = f"The source has {len(built.source)} files; a version holds {sources.MOST_FILES}."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Move libraries out of the workspace, to OPENSCADPATH.")
    return built


def _attached_name(root: SourceRoot, path: Path) -> str:
    if not (name := root.name_of(path)):
        cause = f"{path.name} is hidden or outside the workspace, or is a link to such a file, so it is not stored."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Copy it into {root.folder}, or set --workspace.")
    if path.stat().st_size > sources.TEXT_BYTES or not path.is_file() or b"\0" in as_utf8(path.read_bytes()):
        raise MeshCueError(Code.INVALID_INPUT, f"{name} is not a text file of at most 1 MiB.", "Attach only code.")
    return name


def _compile(
    recipe: Recipe, designs: dict[Path, Design], root: SourceRoot, scratch: Path, tick: Report, watched: set[Path]
) -> Built:
    program, built = find_program(), Built()
    _refuse_unknown(recipe, list(designs.values()))
    libraries: set[str] = set()
    diagnostics: list[Diagnostic] = []
    parameters: dict[str, Parameter] = {}
    all_values: dict[str, Value] = {}
    sets_files = [customizer.sets_file(design.main) for design in designs.values() if recipe.parameter_set]
    watched.update(sets_files)
    presets = customizer.parameter_sets(sets_files, recipe.parameter_set) if recipe.parameter_set else {}
    for number, (given, design) in enumerate(designs.items()):
        folder = scratch / str(number)
        folder.mkdir()
        sets_file = customizer.sets_file(design.main)
        sets = {sets_file} & presets.keys()
        chosen = _values(recipe, design, presets.get(sets_file, {}))
        runner = Runner(program, design, folder.resolve(), tick)
        refuse_stray_reads(runner, root, chosen, recipe.proposed)
        compiled = compile_design(runner, root, chosen, watched)
        built.compiled[given] = compiled.model
        built.notices += compiled.notices
        # The caller named the main file, so it is stored wherever it lies.
        built.source[root.label(design.main)] = design.code[design.main]
        for path in sorted((compiled.files | sets) - {design.main}):
            if not (name := root.name_of(path)):
                libraries.add(library_name(root, path.resolve()))
            elif path.is_file():
                built.source[name] = design.code.get(path, path)
        diagnostics += compiled.diagnostics
        all_values |= chosen
        for name, parameter in design.parameters.items():
            changed = name in chosen and chosen[name] != parameter.value
            update = {"value": chosen[name], "default": parameter.value} if changed else {}
            parameters.setdefault(name, parameter.model_copy(update=update))
    built.build = Build(
        program=program.name,
        models=[],
        values=all_values,
        parameters=list(parameters.values())[: sources.MOST_PARAMETERS],
        libraries=sorted(libraries)[: sources.MOST_FILES],
        diagnostics=messages.abridged(diagnostics),
    )
    return built


def _refuse_unknown(recipe: Recipe, designs: list[Design]) -> None:
    offered = {name: parameter for design in designs[::-1] for name, parameter in design.parameters.items()}
    names = dict.fromkeys([*offered, *(name for design in designs for name in design.defaults)])
    if unknown := [name for name in (*recipe.parameters, *values.split_typed(recipe.typed)) if name not in names]:
        files, valid = " or ".join(design.main.name for design in designs), ", ".join(list(names)[:100]) or "none"
        cause = f"{files} does not define {', '.join(unknown)}. Valid parameters: {valid}."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Use one of those, or assign it at the top of the file.")
    sources.check_proposed(recipe.proposed, offered)


def _values(recipe: Recipe, design: Design, saved: Mapping[str, Any]) -> dict[str, Value]:
    """Those that differ from the file's own."""
    defaults, chosen = design.defaults, {}
    # As in the Customizer, a set's entries for hidden or removed parameters are passed over.
    given = {name: value for name, value in saved.items() if name in design.parameters} | dict(recipe.parameters)
    typed = values.split_typed(recipe.typed)
    for name, default in defaults.items():
        if name in recipe.proposed:
            chosen[name] = recipe.proposed[name]
        elif name in typed:
            chosen[name] = values.from_typed(name, typed[name], default)
        elif name in given:
            chosen[name] = values.fitted(name, given[name], default)
    return {name: value for name, value in chosen.items() if value != defaults[name]}
