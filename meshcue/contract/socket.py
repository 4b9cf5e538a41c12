"""Messages on a page's WebSocket, `/ws/projects/{project}?after=NUMBER`.

Cameras and drafts apart, the socket only says that something changed; the page then asks the operations. It closes with
4000 plus the HTTP status when access is refused or ends.
"""

from typing import Literal

from meshcue.contract.drawing.views import View
from meshcue.contract.feedback.marks import Mark
from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Index, Input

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
    private: bool | None = None
    """Only this person is told of it."""


class SocketPresence(Message):
    """`present` or `notifier` in `status` has changed."""

    type: Literal["presence"] = "presence"


class SocketDrafts(Message):
    """Someone else has changed an unsent mark on the version that this page shows."""

    type: Literal["drafts"] = "drafts"
    version: str
    mark: Mark | None = None
    """As it is now, which spares every page a request. Without it, `drafts` lists them."""


class SocketFollowed(Message):
    """At each new follower: send a `look` now, and whenever the view changes. At 0, stop."""

    type: Literal["followed"] = "followed"
    followers: int


class SocketView(Message):
    """What the followed person sees."""

    type: Literal["view"] = "view"
    person: int
    version: str | None = None
    view: View


class SocketFollow(Input):
    """From the page: whose view it wants, by their id in `present`; without one, nobody's. It ends with the socket."""

    type: Literal["follow"]
    person: Index | None = None


class SocketLook(Input):
    """From a followed page: its view of the version that it shows. Of a quick run of these, the last always arrives."""

    type: Literal["look"]
    view: View


class SocketShowing(Input):
    """From the page, on connecting and at each change: the version that it shows."""

    version: Name | None = None
    loaded: bool = False


MESSAGES = (
    SocketEvent,
    SocketPresence,
    SocketDrafts,
    SocketFollowed,
    SocketView,
    SocketFollow,
    SocketLook,
    SocketShowing,
)
