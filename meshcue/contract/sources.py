"""The code behind a version, its parameters, and the values that people propose for them."""

import math
import unicodedata
from collections.abc import Mapping
from pathlib import PureWindowsPath
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StringConstraints

from meshcue.contract.errors import Code, Diagnostic, MeshCueError, Problem
from meshcue.contract.limits import MIB, NOTE_CHARACTERS
from meshcue.contract.message import Message
from meshcue.contract.names import FileName, Name, Note
from meshcue.contract.operation import Input

MOST_FILES = 500
MOST_PARAMETERS = 1_000
MOST_DIAGNOSTICS = 200
TEXT_BYTES = MIB
"""A larger file is stored, but not shown."""
_DEEPEST_VECTOR = 8
_LONGEST_VECTOR = 1_000

Value = bool | int | float | str | list[Any]
ParameterName = Annotated[str, StringConstraints(pattern=r"^\$?\w+$", max_length=200)]


def is_value(value: object, depth: int = 0) -> bool:
    if isinstance(value, list):
        fits = depth < _DEEPEST_VECTOR and len(value) <= _LONGEST_VECTOR
        return fits and all(is_value(item, depth + 1) for item in value)
    if isinstance(value, str):
        odd = (character for character in value if unicodedata.category(character) in ("Cc", "Cs"))
        return len(value) <= NOTE_CHARACTERS and set(odd) <= set("\t\n\r")
    return isinstance(value, int | float) and abs(value) < 1e300 and not math.isnan(value)


def kind_of(value: Value) -> str:
    """As messages name it."""
    kinds = {bool: "true or false", str: "text", list: "a vector"}
    return kinds.get(type(value), "a number")


def _checked(values: dict[str, Any]) -> dict[str, Any]:
    if faulty := [name for name, value in values.items() if not is_value(value)]:
        raise ValueError(f"{faulty[0]} must be a number, true or false, plain text, or a vector of those")
    return values


Values = Annotated[dict[ParameterName, Any], Field(max_length=MOST_PARAMETERS), AfterValidator(_checked)]


class Choice(Message):
    value: Value
    label: str | None = None


class Parameter(Message):
    name: ParameterName
    value: Value
    """What the version was built with."""
    default: Value | None = None
    """What the file says, where that differs."""
    group: str | None = None
    description: str | None = None
    min: float | None = None
    """With `max` and `step`: of a number, or of each number in a vector."""
    max: float | None = None
    step: float | None = None
    max_length: int | None = None
    choices: list[Choice] | None = None


class Build(Input):
    """What a client that compiled `file` says about it."""

    program: Name
    """Such as OpenSCAD 2021.01."""
    models: list[FileName]
    """The names of the uploads that it made, which are in mm and Z-up."""
    values: Values = Field(default_factory=dict)
    """Those that were set from outside the files."""
    parameters: Annotated[list[Parameter], Field(max_length=MOST_PARAMETERS)] = Field(default_factory=list)
    libraries: Annotated[list[Note], Field(max_length=MOST_FILES)] = Field(default_factory=list)
    diagnostics: Annotated[list[Diagnostic], Field(max_length=MOST_DIAGNOSTICS)] = Field(default_factory=list)


class Proposal(Message):
    """One person's unsent values for a version."""

    id: int
    """New at each change."""
    values: dict[str, Value]
    status: Literal["no_watcher", "building", "ready", "failed"]
    """Of its preview."""
    preview: str | None = None
    """When ready: a version for `scene`. The version strip leaves it out, unless someone marks it."""
    error: Problem | None = None


class Watcher(Message):
    name: str
    version: str
    """The last that it built. Proposals on this version are previewed."""
    status: Literal["idle", "building", "failed"]
    error: Problem | None = None
    """Why the latest save made no version."""


def check_proposed(values: Mapping[str, Value], parameters: Mapping[str, Parameter]) -> None:
    """A reviewer may set only what the Customizer offers. The server checks, and so does the machine that builds."""
    for name, value in values.items():
        if name not in parameters:
            valid = ", ".join(parameters) or "none"
            raise MeshCueError(Code.INVALID_INPUT, f"There is no parameter {name}.", f"Parameters: {valid}.")
        if value != parameters[name].value and (wanted := _lacks(value, parameters[name])):
            raise MeshCueError(Code.INVALID_INPUT, f"{name} must be {wanted}.", "Propose another value.")


def _lacks(value: Value, parameter: Parameter) -> str | None:
    if parameter.choices:
        offered = [choice.value for choice in parameter.choices]
        known = any(kind_of(value) == kind_of(choice) and value == choice for choice in offered)
        return None if known else f"one of {', '.join(map(str, offered))}"
    if _form(value) != _form(parameter.value):
        return f"a vector like {parameter.value}" if isinstance(parameter.value, list) else kind_of(parameter.value)
    for item in leaves(value):
        if isinstance(item, str):
            if parameter.max_length and len(item) > parameter.max_length:
                return f"at most {parameter.max_length} characters long"
            if set(item) & set("\t\n\r"):
                return "one line of text"
        elif parameter.min is not None and parameter.max is not None and not parameter.min <= item <= parameter.max:
            return f"from {parameter.min:g} to {parameter.max:g}"
    return None


def _form(value: Value) -> object:
    return [_form(item) for item in value] if isinstance(value, list) else kind_of(value)


def leaves(value: Value) -> list[float | str]:
    return [leaf for item in value for leaf in leaves(item)] if isinstance(value, list) else [value]


def is_inner_path(path: str) -> bool:
    """Whether it stays inside the folder that it starts from, on any system."""
    return not PureWindowsPath(path).anchor and not {"", ".", ".."} & set(path.replace("\\", "/").split("/"))
