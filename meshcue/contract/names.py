"""How projects and marks are named."""

import re
import unicodedata
from typing import Annotated

from pydantic import AfterValidator, StringConstraints

from meshcue.contract import limits


def slug(name: str) -> str:
    """The one spelling of a project's name: `Phone stand` and `phone_stand` meet, `M3.5` and `M35` stay apart."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).casefold())
    kept = "".join(character if _carries_meaning(character) else "-" for character in folded)
    return re.sub("-+", "-", kept).strip("-.")


def _carries_meaning(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] in "LNM" or category == "So" or character in ".+"


def label_of(number: int) -> str:
    """1 is A, 26 is Z and 27 is AA."""
    rest, letter = divmod(number - 1, 26)
    return (label_of(rest) if rest else "") + chr(ord("A") + letter)


def number_of(label: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(label.upper())))


def _has_slug(name: str) -> str:
    if not 0 < len(slug(name)) <= limits.NAME_CHARACTERS:
        raise ValueError(f"a project's name needs a letter or a digit, and at most {limits.NAME_CHARACTERS} of them")
    return name


def _one_line(text: str) -> str:
    if any(unicodedata.category(character) == "Cc" for character in text):
        raise ValueError("a name is one line of text")
    return unicodedata.normalize("NFC", text)


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold a NUL character")
    return text


Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=limits.NAME_CHARACTERS),
    AfterValidator(_one_line),
]
ProjectName = Annotated[Name, AfterValidator(_has_slug)]
FileName = Annotated[str, StringConstraints(min_length=1, max_length=1024), AfterValidator(_one_line)]
Label = Annotated[str, StringConstraints(pattern="^[A-Za-z]{1,6}$")]
Note = Annotated[str, StringConstraints(max_length=limits.NOTE_CHARACTERS), AfterValidator(_storable)]
