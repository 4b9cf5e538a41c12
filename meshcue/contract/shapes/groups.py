"""The publisher's own grouping of a version's parts."""

from typing import Annotated

from pydantic import AfterValidator, Field

from meshcue.contract import limits
from meshcue.contract.message import Message
from meshcue.contract.names import FileName, Name
from meshcue.contract.operation import ONE_OR_MANY, Input


def _is_path(name: str) -> str:
    steps = [step.strip() for step in name.split("/")]
    if not all(steps):
        raise ValueError("a group's name is not empty, and nor is any step between its slashes")
    return "/".join(steps)


class GroupInput(Input):
    name: Annotated[Name, AfterValidator(_is_path)]
    """Nest with slashes: Drive/Gears."""
    parts: Annotated[list[FileName], Field(min_length=1, max_length=limits.PARTS), ONE_OR_MANY]
    """Names, globs or ids."""


class Group(Message):
    """A group comes before those inside it. A part may be in several."""

    path: list[str]
    """Its name last, after those of the groups that hold it."""
    part_ids: list[int]
    """Its own, without those of the groups inside it."""
