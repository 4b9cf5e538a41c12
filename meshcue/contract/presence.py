"""Who is looking at a project, and who is listening for submissions."""

from datetime import datetime

from meshcue.contract.message import Message
from meshcue.contract.roles import Role


class Present(Message):
    id: int
    """The person's, the same on each of their pages and visits."""
    name: str
    version: str | None = None
    you: bool | None = None


class Announcing(Message):
    """The webhooks that cover a project."""

    configured: int
    submissions: bool
    """One of them announces submissions, so it can wake an agent."""
    pending: int
    """This project's events that are still to be delivered."""
    failing: bool
    last_delivered: datetime | None = None


class Notifier(Message):
    listening: bool
    """An agent is blocked in `wait` right now, so a submission wakes it."""
    agents: list[str]
    webhooks: Announcing | None = None
    """Left out when none is configured."""


class Caller(Message):
    name: str
    kind: str
    """`person` or `agent`."""
    guest: bool | None = None
    role: Role | None = None
