"""A main file with all the code that it includes and uses, read once."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from meshcue.client.openscad.customizer import parameters_of
from meshcue.client.openscad.outline import Assignment, Outline, outline_of
from meshcue.client.openscad.program import library_folders
from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.text import as_utf8
from meshcue.contract.sources import Parameter, Value

_CODE_BYTES = 64 * limits.MIB
_Names = dict[str, Value | None]


@dataclass(frozen=True)
class Reference:
    file: Path
    name: str


@dataclass
class Design:
    main: Path
    code: dict[Path, bytes] = field(default_factory=dict)
    """As saved. Libraries that OpenSCAD finds on its search path are not here."""
    defaults: _Names = field(default_factory=dict)
    """Every name that can be set: those of the main file and its includes. None for an expression."""
    assigned_in_main: set[str] = field(default_factory=set)
    parameters: dict[str, Parameter] = field(default_factory=dict)
    elsewhere: list[Reference] = field(default_factory=list)
    """Included or used, and not beside the file that names it."""


def read_design(main: Path, watched: set[Path]) -> Design:
    """`watched` gets each path at which a change would matter, whether or not a file is there."""
    design = Design(main)
    watched.add(main)
    text, outline = _read(design, main)
    design.defaults = _follow(design, main, outline, watched, {(main, True): {}}, shares_names=True)
    design.assigned_in_main = {assignment.name for assignment in outline.assignments}
    # A later include may assign one again.
    design.parameters = {
        name: parameter.model_copy(update={"value": value})
        for name, parameter in parameters_of(text, outline).items()
        if (value := design.defaults[name]) is not None
    }
    return design


def _read(design: Design, path: Path) -> tuple[str, Outline]:
    if path.stat().st_size > _CODE_BYTES or not path.is_file():
        cause = f"{path.name} is not a file of at most {_CODE_BYTES // limits.MIB} MiB."
        raise MeshCueError(Code.MODEL_LIMIT, cause, "Keep large meshes in their own files, and import() them.")
    text = as_utf8(design.code.setdefault(path, path.read_bytes())).decode(errors="replace")
    return text, outline_of(text)


def _follow(
    design: Design,
    file: Path,
    outline: Outline,
    watched: set[Path],
    seen: dict[tuple[Path, bool], _Names],
    *,
    shares_names: bool,
) -> _Names:
    """What the file and its includes assign. One that is included twice assigns twice."""
    names: _Names = {}
    # OpenSCAD resolves the links in an included file's path, but not in the main one's.
    folder = file.parent if file == design.main else file.resolve().parent
    for entry in outline.entries:
        if isinstance(entry, Assignment):
            names[entry.name] = entry.value
            continue
        name, shares = entry.name, shares_names and entry.shares_names
        path = Path(os.path.normpath(folder / name.replace("\0", "")))
        watched.add(path)
        if not os.path.isfile(path):  # noqa: PTH113  # Path's own method raises for a name that is too long
            design.elsewhere.append(Reference(file, name))
            watched.update(library / name for library in library_folders() if library.is_dir())
        elif path.suffix.lower() not in (".ttf", ".otf"):
            if (path, shares) not in seen:
                # Ends a circle of includes.
                seen[path, shares] = {}
                seen[path, shares] = _follow(design, path, _read(design, path)[1], watched, seen, shares_names=shares)
            names |= seen[path, shares] if shares else {}
    return names
