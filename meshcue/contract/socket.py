"""Messages on a page's WebSocket, `/ws/projects/{project}?after=NUMBER`.

The socket only says that something changed; the page then asks the operations. It closes with 4000 plus the HTTP
status when access is refused or ends.
"""

from typing import Literal

from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Input

EventKind = Literal[
    "published",
    "activated",
    "declared",
    "retained",
    "marked",
    "submitted",
    "read",
    "echoed",
    "replied",
    "checked",
    "gated",
    "finished",
    "joined",
    "resumed",
    "invited",
    "role_changed",
    "removed",
    "approved",
    "changes_requested",
    "edited",
    "imported",
    "built",
    "proposed",
]


class SocketEvent(Message):
    """Events come in order from `after` on. Numbers skip those that are private to someone else."""

    type: Literal["event"] = "event"
    number: int
    kind: EventKind
    actor: str
    version: str | None = None
    mark: str | None = None
    submission: int | None = None


class SocketPresence(Message):
    """Who is here or listening has changed."""

    type: Literal["presence"] = "presence"


class SocketShowing(Input):
    """From the page, on connecting and at each change: the version that it shows."""

    version: Name | None = None
    loaded: bool = False
