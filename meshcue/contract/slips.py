"""Input as people and language models write it: decimal commas, and lists and objects as text or as one bare item."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic_core import ErrorDetails, from_json

from meshcue.contract.errors import Code, MeshCueError

_LISTS = ("list_type", "tuple_type")
_OBJECTS = ("dict_type", "model_type")
# Each copies the lists that it lies in. Nobody types more.
_MOST_REPOINTED = 100


def mended(given: dict[str, Any], faults: Sequence[ErrorDetails]) -> dict[str, Any]:
    """`given`, with those of its fields reshaped that were refused for not being a list or an object."""
    wanted = {str(fault["loc"][0]): fault["type"] for fault in faults if len(fault["loc"]) == 1}
    return {name: _reshaped(value, wanted.get(name, "")) for name, value in given.items()}


def with_decimal_points(given: dict[str, Any], faults: Sequence[ErrorDetails]) -> dict[str, Any]:
    """`given`, with a point for the comma in each text that was refused as a number, however deep it lies."""
    for fault in faults[:_MOST_REPOINTED]:
        if fault["type"] == "float_parsing":
            given = _repointed(given, "", fault["loc"])
    return given


def with_decimal_point(name: str, text: str) -> str:
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", text):
        meanings = f"{text.replace(',', '.')} or {text.replace(',', '')}"
        raise MeshCueError(Code.INVALID_INPUT, f"The comma in {name}={text} can mean two things.", f"Write {meanings}.")
    return text.replace(",", ".") if re.fullmatch(r"[-+]?\d*,\d+", text) else text


def has_unit(text: str) -> bool:
    return re.fullmatch(r'[-+]?[\d.,]*\d ?(mm|cm|m|[µu]m|in|inch|"|ft|deg|°)', text.strip(), re.IGNORECASE) is not None


def numbers_in(text: str) -> list[str]:
    """Where spaces or semicolons part the numbers and no comma stands beside one, the commas are decimal."""
    words: list[str] = re.findall(r"[^\s;\[\]()]+", text)
    if len(words) > 1 and all(word == word.strip(",") for word in words):
        return words
    return [number for word in words for number in word.split(",") if number]


def _repointed(value: Any, name: str, path: Sequence[str | int]) -> Any:
    if isinstance(value, str):
        return with_decimal_point(name, value)
    if not path:
        return value
    step, rest = path[0], path[1:]
    if isinstance(value, dict) and step in value:
        return value | {step: _repointed(value[step], str(step), rest)}
    if isinstance(value, list) and isinstance(step, int):
        return [*value[:step], _repointed(value[step], name, rest), *value[step + 1 :]]
    # The step names a member of a union.
    return _repointed(value, name, rest)


def _reshaped(value: Any, fault: str) -> Any:
    if fault not in _LISTS + _OBJECTS:
        return value
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            value = from_json(value)
        except ValueError:
            return value
    if fault == "tuple_type" and isinstance(value, str):
        return numbers_in(value)
    if fault == "tuple_type" and isinstance(value, dict) and set(value) == set("xyz"):
        return [value[axis] for axis in "xyz"]
    return [value] if fault == "list_type" and not isinstance(value, list) else value
