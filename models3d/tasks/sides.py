"""Two versions, as a worker needs them to carry marks between them or to compare them."""

from dataclasses import dataclass
from typing import Any

from meshcue.contract.feedback.threads import Candidate, CarryStatus

Anchors = list[dict[str, Any]]
"""A mark's, as stored."""


@dataclass(frozen=True)
class SideFile:
    artifact: str
    name: str
    unnamed_part: str
    first_part_id: int
    millimetres: float | None
    """In one of its units. None where they are unspecified."""
    up: str


Side = tuple[SideFile, ...]


@dataclass(frozen=True)
class Carried:
    status: CarryStatus
    anchors: Anchors | None
    """As if the mark had been made on the other version. None when it is lost."""
    text: str | None = None
    distance: float | None = None
    candidates: list[Candidate] | None = None
    with_model: bool = False
