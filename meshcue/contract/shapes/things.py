"""How a thing to measure is written: one short text, the same in JSON and in a shell."""

import json
import math
import re
from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, StringConstraints

from meshcue.contract.names import FileName

ElementKind = Literal["plane", "line", "circle", "sphere", "cylinder", "cone", "torus"]
ThingKind = Literal["point", "surface", "edge", "feature", "element", "part"]

# A point, a direction unless it is a sphere, then the radii or a cone's included angle.
ELEMENT_NUMBERS = {"plane": 6, "line": 6, "circle": 7, "sphere": 4, "cylinder": 7, "cone": 7, "torus": 8}
AT_A_PLACE = ("surface", "edge", "chain", "feature")
_PREFIXES = ("point", "mark", "part", *AT_A_PLACE, *ELEMENT_NUMBERS)
_LARGEST = 1e100


@dataclass(frozen=True)
class Wording:
    prefix: str | None
    rest: str
    numbers: tuple[float, ...]
    """Empty unless `rest` is all numbers."""


def read(text: str) -> Wording:
    head, colon, tail = text.partition(":")
    prefix = head.strip().lower() if colon and head.strip().lower() in _PREFIXES else None
    rest = (tail if prefix else text).strip()
    try:
        numbers = tuple(map(float, re.findall(r"[^\s,;\[\]()]+", rest)))
    except ValueError:
        numbers = ()
    return Wording(prefix, rest, () if prefix == "part" else numbers)


def _as_text(value: Any) -> Any:
    """A point may come as a list, and an element or a feature as the object that an answer held."""
    if isinstance(value, str) and value.lstrip().startswith('{"'):
        value = json.loads(value)
    if isinstance(value, list | tuple):
        return f"point:{','.join(map(str, value))}"
    if isinstance(value, dict):
        inner = value.get("element", value)
        if not isinstance(inner, dict) or "id" not in inner:
            raise ValueError('give text such as "A", "lid", "1,2,3" or "edge:1,2,3", or the `id` of a feature or a fit')
        return inner["id"]
    return value


def _well_formed(text: str) -> str:
    wording = read(text)
    prefix, numbers = wording.prefix, wording.numbers
    if len(numbers) > 1 and not all(math.isfinite(number) and abs(number) < _LARGEST for number in numbers):
        raise ValueError("its numbers must be finite")
    if prefix in ELEMENT_NUMBERS:
        sizes = numbers[3 if prefix == "sphere" else 6 :]
        if (
            len(numbers) != ELEMENT_NUMBERS[prefix]
            or min(sizes, default=1) <= 0
            or (prefix == "cone" and sizes[0] >= 180)
        ):
            raise ValueError(
                f"give a {prefix} by the `id` that `fit` returned; for a part of that name, put `part:` first"
            )
    elif (prefix == "point" or (prefix and numbers)) and len(numbers) != 3:
        raise ValueError("a point is three numbers, such as 1.5,2,3")
    return text


ThingText = Annotated[
    FileName, StringConstraints(strip_whitespace=True), AfterValidator(_well_formed), BeforeValidator(_as_text)
]
