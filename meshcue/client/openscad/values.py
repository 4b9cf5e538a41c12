"""Parameter values as people type them. What the file assigns decides whether `007` is text or a number."""

import re
from collections.abc import Iterable

from meshcue.client.openscad import literals
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.slips import with_decimal_point
from meshcue.contract.sources import Value, is_value, kind_of

_TRUTHS = {"true": True, "yes": True, "on": True, "1": True, "false": False, "no": False, "off": False, "0": False}
_EXAMPLES = {"a number": "40 or 2.5", "a vector": "[1, 2.5, 3]", "true or false": "true", "text": "Hello"}


def split_typed(words: Iterable[str]) -> dict[str, str]:
    pairs = [word.partition("=") for word in words]
    if odd := [name for name, equals, _ in pairs if not equals]:
        raise MeshCueError(Code.INVALID_INPUT, f"--parameter {odd[0]} has no value.", "Write it as name=value.")
    return {name.strip(): text for name, _, text in pairs}


def from_typed(name: str, text: str, default: Value | None) -> Value:
    """On a command line, quotes around a text are not part of it."""
    if isinstance(quoted := literals.read(text), str) and isinstance(default, str | None):
        return quoted
    return fitted(name, text, default) if default is not None else _guessed(name, text)


def fitted(name: str, given: Value, default: Value | None) -> Value:
    """`default` is None where the file has an expression, which takes anything."""
    if not is_value(given):
        raise MeshCueError(Code.INVALID_INPUT, f"The value of {name} is too long, or not plain text.", "Retype it.")
    if default is None:
        return given
    if isinstance(default, str) and not isinstance(given, list):
        return given if isinstance(given, str) else literals.written(given)
    value: Value | None = given
    if isinstance(default, bool):
        value = _TRUTHS.get(str(given).strip().lower())
    elif isinstance(given, str):
        value = _vector(name, given, default) if isinstance(default, list) else _number(name, given)
    # A size is often either one number or three.
    if value is not None and {kind_of(value), kind_of(default)} in ({kind_of(default)}, {"a number", "a vector"}):
        return value
    kind = kind_of(default)
    cause = f"{name} takes {kind}, and {literals.written(given)} is not that."
    raise MeshCueError(Code.INVALID_INPUT, cause, f"Write it like {_EXAMPLES[kind]}, with no unit or formula.")


def _guessed(name: str, text: str) -> Value:
    value = _number(name, text)
    return fitted(name, text if value is None else value, None)


def _number(name: str, text: str) -> Value | None:
    return literals.read(with_decimal_point(name, text))


def _vector(name: str, text: str, default: list[Value]) -> Value | None:
    text = text.strip().replace("\N{MINUS SIGN}", "-")
    value = literals.read(text)
    value = literals.read(f"[{text}]") if value is None else value
    is_flat = isinstance(value, list) and all(isinstance(item, int | float) for item in (*value, *default))
    fits = isinstance(value, list) and (not is_flat or not default or len(value) == len(default))
    if not fits and re.search(r"\d,\d", text):
        cause = f"{name}={text} may hold decimal commas: the file's vector has {len(default)} entries."
        remedy = "Write decimals with a point, and a space after each comma between entries: [1.5, 2, 3]."
        raise MeshCueError(Code.INVALID_INPUT, cause, remedy)
    return value
