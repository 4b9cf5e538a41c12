"""Who belongs to a project."""

from datetime import datetime

from meshcue.contract.message import Message
from meshcue.contract.roles import Role


class Account(Message):
    member: str
    """What `set_member` and `remove_member` know them by: for an account, its user name."""
    name: str


class Member(Account):
    role: Role
    guest: bool | None = None
    you: bool | None = None
    invited_by: str | None = None
    joined: datetime


class OpenInvite(Message):
    invite: int
    name: str | None = None
    role: Role
    maker: str
    expires: datetime
