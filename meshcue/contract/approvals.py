"""People's decisions on a version."""

from datetime import datetime
from typing import Literal

from meshcue.contract.message import Message

Decision = Literal["approved", "changes_requested"]
ApprovalState = Literal["pending", "approved", "changes_requested", "stale"]
DECIDED: tuple[ApprovalState, ...] = ("approved", "changes_requested")
"""The states that end a wait."""


class Decided(Message):
    """One person's latest decision."""

    id: int
    author: str
    you: bool | None = None
    decision: Decision
    note: str | None = None
    decided: datetime
    counts: bool
    why_not: Literal["guest", "left", "imported"] | None = None
    """Why it does not count: a guest's on a team server; a request by one who can no longer review; from an archive."""
    stale: bool | None = None
    """The version's units or up axis have changed since."""
    open_marks: list[str]
    """As they were then, like `unmet_requirements`."""
    unmet_requirements: list[str]


class ApprovalAnswer(Message):
    version: str
    state: ApprovalState
    """`stale`: it was approved, but not as it is now."""
    content: str
    """A hash of the version's files and of what their numbers mean."""
    open_marks: list[str]
    """The labels of the marks that are open, or addressed and not yet verified."""
    unmet_requirements: list[str]
    """The labels of the marks whose requirement fails or cannot be measured."""
    decisions: list[Decided]
    yours_counts: bool | None = None
    """For a person: whether their decision would count."""
