"""How many uploads, jobs, sockets and waits one caller may have at once."""

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from django.conf import settings

from meshcue.contract.errors import Code, MeshCueError

RETRY_SECONDS = 5


class CrowdedError(MeshCueError):
    """A refusal that passes by itself."""


def require_room(kind: str, held: int) -> None:
    if held >= (most := settings.MOST_AT_ONCE[kind]):
        cause = f"You have reached the limit on {kind} at once, which is {most}."
        remedy = f"Call again in {RETRY_SECONDS} s, or when one has ended. MESHCUE_MOST_{kind.upper()} sets the limit."
        raise CrowdedError(Code.TOO_MANY, cause, remedy)


class Share:
    """Of what this process holds open. Only for the event loop's thread."""

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.total = 0
        self._by_caller: Counter[Hashable] = Counter()

    @contextmanager
    def held(self, caller: Hashable) -> Iterator[None]:
        require_room(self.kind, self._by_caller[caller])
        self._by_caller[caller] += 1
        self.total += 1
        try:
            yield
        finally:
            self.total -= 1
            self._by_caller[caller] -= 1
            if not self._by_caller[caller]:
                del self._by_caller[caller]


uploads, sockets, waits = Share("uploads"), Share("sockets"), Share("waits")
