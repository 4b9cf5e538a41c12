"""The Customizer's parameters, from the comments around a file's first assignments, and its parameter sets."""

import json
import math
import re
from pathlib import Path
from typing import Any

from meshcue.client.openscad import literals
from meshcue.client.openscad.outline import Assignment, Outline
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.text import as_utf8
from meshcue.contract.sources import Choice, Parameter, Value

_ITEM = re.compile(rf'(?:{literals.STRING}|[^,"])+')
_SIGNED = rf"\s*([-+]?{literals.NUMBER})\s*"
_RANGE = re.compile(rf"(?:{_SIGNED}:(?:{_SIGNED}:)?)?{_SIGNED}")


def parameters_of(text: str, outline: Outline) -> dict[str, Parameter]:
    lines = text.split("\n")
    # The last assignment to a name is the one that counts.
    last = {assignment.name: assignment for assignment in outline.assignments}
    return {
        name: _parameter(assignment, assignment.value, lines[assignment.line - 2] if assignment.line > 1 else "")
        for name, assignment in last.items()
        if assignment.is_early and assignment.value is not None and (assignment.group or "").strip() != "Hidden"
    }


def _parameter(assignment: Assignment, value: Value, line_above: str) -> Parameter:
    description = line_above[2:].strip() if line_above.startswith("//") else None
    fields = {"name": assignment.name, "value": value, "group": assignment.group, "description": description or None}
    return Parameter.model_validate(fields | _widget(assignment.comment, value))


def _widget(comment: str, value: Value) -> dict[str, Any]:
    if isinstance(value, bool):
        return {}
    if re.fullmatch(literals.NUMBER, comment) and 0 < (number := float(comment)) < math.inf:
        return {"max_length": int(number)} if isinstance(value, str) else {"step": number}
    if not (comment.startswith("[") and comment.endswith("]")):
        return {}
    if (span := _RANGE.fullmatch(comment[1:-1])) and not isinstance(value, str):
        low, step, high = (literals.read(part) if part else None for part in span.groups())
        return {"min": low or 0, "step": step, "max": high}
    choices = [_choice(item.strip(), value) for item in _ITEM.findall(comment[1:-1]) if item.strip()]
    return {"choices": choices} if choices and all(choices) else {}


def _choice(item: str, default: Value) -> Choice | None:
    parts = re.fullmatch(rf"({literals.STRING}|[^:]*)\s*(?::(.*))?", item)
    if not parts:
        return None
    word, label = parts[1].strip(), (parts[2] or "").strip().strip('"') or None
    value = literals.read(word)
    if isinstance(default, str):
        return Choice(value=value if isinstance(value, str) else word, label=label)
    return (
        Choice(value=value, label=label) if isinstance(value, int | float) and not isinstance(default, list) else None
    )


def sets_file(main: Path) -> Path:
    """Where OpenSCAD saves them."""
    usual, upper = main.with_suffix(".json"), main.with_suffix(".JSON")
    return upper if upper.exists() and not usual.exists() else usual


def parameter_sets(paths: list[Path], name: str) -> dict[Path, dict[str, Any]]:
    """The set of that name in each file. Among several designs, one that has no such file keeps its own values."""
    return {path: _parameter_set(path, name) for path in [path for path in paths if path.exists()] or paths}


def _parameter_set(path: Path, name: str) -> dict[str, Any]:
    remedy = "Save a preset in OpenSCAD's Customizer, which writes that file."
    try:
        sets = {key: dict(values) for key, values in json.loads(as_utf8(path.read_bytes()))["parameterSets"].items()}
    except OSError as error:
        raise MeshCueError(Code.FILE_UNREADABLE, f"{path.name}: {error.strerror}.", remedy) from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise MeshCueError(Code.INVALID_INPUT, f"{path.name} is not a file of parameter sets.", remedy) from None
    if name not in sets:
        cause = f"{path.name} has no parameter set {name}."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Use one of: {', '.join(sets)}." if sets else remedy)
    return sets[name]
