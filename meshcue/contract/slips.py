"""Lists and objects as language models often write them: as text, or as one bare item."""

import re
from collections.abc import Sequence
from typing import Any

from pydantic_core import ErrorDetails, from_json

_LISTS = ("list_type", "tuple_type")
_OBJECTS = ("dict_type", "model_type")


def mended(given: dict[str, Any], faults: Sequence[ErrorDetails]) -> dict[str, Any]:
    """`given`, with those of its fields reshaped that were refused for not being a list or an object."""
    wanted = {str(fault["loc"][0]): fault["type"] for fault in faults if len(fault["loc"]) == 1}
    return {name: _reshaped(value, wanted.get(name, "")) for name, value in given.items()}


def _reshaped(value: Any, fault: str) -> Any:
    if fault not in _LISTS + _OBJECTS:
        return value
    if isinstance(value, str) and value.lstrip().startswith(("[", "{")):
        try:
            value = from_json(value)
        except ValueError:
            return value
    if fault == "tuple_type" and isinstance(value, str):
        return re.findall(r"[^\s,;()]+", value)
    if fault == "tuple_type" and isinstance(value, dict) and set(value) == set("xyz"):
        return [value[axis] for axis in "xyz"]
    return [value] if fault == "list_type" and not isinstance(value, list) else value
