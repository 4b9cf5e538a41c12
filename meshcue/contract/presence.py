"""Who is looking at a project, and who is listening for submissions."""

from meshcue.contract.message import Message
from meshcue.contract.roles import Role


class Present(Message):
    name: str
    version: str | None = None
    you: bool | None = None


class Notifier(Message):
    listening: bool
    """An agent is blocked in `wait` right now, so a submission wakes it."""
    agents: list[str]


class Caller(Message):
    name: str
    kind: str
    """`person` or `agent`."""
    guest: bool | None = None
    role: Role | None = None
