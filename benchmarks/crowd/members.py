"""Pages, people and agents. A page makes the calls of frontend/src/state/live.ts and project.ts."""

import asyncio
import json
import random
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Any

from websockets.asyncio.client import connect
from websockets.typing import Origin

from benchmarks.crowd.calling import Calls, FailedCallError, Tally

MARK_SECONDS = 2
MARKS_A_SEND = 10
_PAGED = "offset=0&limit=5000"
_DRAWN = f"{_PAGED}&version=v1&geometry=true"
_PATHS = {
    "status": f"?{_PAGED}",
    "submissions": f"/submissions?{_PAGED}",
    "unsent": f"/marks?{_DRAWN}&state=unsent",
    "own": f"/marks?{_DRAWN}&state=unsent",
    "sent": f"/marks?{_DRAWN}",
    "build": "/build?version=v1",
}
_PARTS = ("status", "submissions", "unsent", "sent", "build")
# Of the events that occur here. A page is told of no unsent mark by an event but its own person's.
_CHANGED_BY = {"marked": ("own",), "submitted": ("status", "submissions", "sent"), "read": ("submissions",)}
_PRESENCE_SECONDS = 0.7


@contextmanager
def counting_errors(tally: Tally) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        tally.errors[str(error) if isinstance(error, FailedCallError) else type(error).__name__] += 1


class Coalesced:
    """Each call ends after a run that began no earlier. A burst of calls shares one run."""

    def __init__(self, work: Callable[[], Awaitable[None]], tally: Tally) -> None:
        self._work, self._tally = work, tally
        self._turn = asyncio.Lock()
        self._next: asyncio.Task[None] | None = None

    def __call__(self) -> "asyncio.Task[None]":
        self._next = self._next or asyncio.create_task(self._run())
        return self._next

    async def _run(self) -> None:
        async with self._turn:
            self._next = None
            with counting_errors(self._tally):
                await self._work()


class Page:
    def __init__(self, calls: Calls, *, fetches: bool) -> None:
        self.calls, self.tally = calls, calls.tally
        self._fetches = fetches
        """Otherwise it only listens, once it has loaded."""
        self.awaited: dict[bytes, float] = {}
        """Others' marks that it has yet to hold: when each was due, by its note as JSON."""
        self.listening = asyncio.Event()
        self._event = self._status_event = self._unsent = 0
        self._has_drafts = self._presence_due = False
        self._stale: set[str] = set()
        self._catch_up = Coalesced(self._fetch_stale, self.tally)
        self._refresh_drafts = Coalesced(self._fetch_drafts, self.tally)

    async def listen(self) -> None:
        await self.refresh()
        host = f"127.0.0.1:{self.calls.port}"
        address = f"ws://{host}/ws/projects/{self.calls.project}?after={self._event}"
        options: dict[str, Any] = {"proxy": None, "ping_interval": None, "compression": None, "open_timeout": 60}
        with counting_errors(self.tally):
            async with connect(
                address, origin=Origin(f"http://{host}"), additional_headers=self.calls.headers, **options
            ) as socket:
                await socket.send(json.dumps({"version": "v1", "loaded": True}))
                self.listening.set()
                async for message in socket:
                    self._receive(json.loads(message))
            raise FailedCallError("a socket was closed")
        self.listening.set()

    def refresh(self, *parts: str) -> "asyncio.Task[None]":
        self._stale.update(parts or _PARTS)
        return self._catch_up()

    def _receive(self, message: dict[str, Any]) -> None:
        if message["type"] == "drafts" and "mark" in message:
            self._note_arrivals(json.dumps(message["mark"]).encode())
        elif message["type"] == "drafts":
            self._refresh_drafts()
        elif not self._fetches:
            # A hint that came without its mark can be followed by Send, which takes the mark out of the drafts.
            if message.get("kind") == "submitted" and self.awaited:
                self.refresh("sent")
        elif message["type"] == "event":
            parts = set(_CHANGED_BY.get(message["kind"], _PARTS))
            if "status" in parts:
                self._status_event = message["number"]
            self._stale |= parts - {"status"}
            self._catch_up()
        elif not self._presence_due:
            self._presence_due = True
            asyncio.get_running_loop().call_later(_PRESENCE_SECONDS, self._refresh_presence)

    def _refresh_presence(self) -> None:
        self._presence_due = False
        self.refresh("status")

    async def _fetch_stale(self) -> None:
        parts, self._stale = self._stale, set()
        if self._status_event > self._event:
            parts.add("status")
        answers = dict(zip(parts, await asyncio.gather(*(self.calls.get(_PATHS[part]) for part in parts)), strict=True))
        self._note_arrivals(answers.get("sent", b""))
        if "status" in answers:
            status = json.loads(answers["status"])
            self._event, self._unsent = status["event"], status["versions"][0]["unsent"]
        if "unsent" in answers and (self._has_drafts or self._unsent > answers["unsent"].count(b'"label"')):
            await self._refresh_drafts()

    async def _fetch_drafts(self) -> None:
        drafts = await self.calls.get(f"/drafts?{_DRAWN}")
        self._has_drafts = b'"label"' in drafts
        self._note_arrivals(drafts)

    def _note_arrivals(self, answer: bytes) -> None:
        for note in [note for note in self.awaited if note in answer]:
            due = self.awaited.pop(note)
            self.tally.reached.append((due, time.monotonic() - due))


async def mark_steadily(own: Page, others: Sequence[Page], seed: int, until: float) -> None:
    """Times count from when a mark was due, so a server that falls behind cannot slow its own load."""
    chance = random.Random(seed)
    due, first_send = time.monotonic() + chance.uniform(0, MARK_SECONDS), chance.randrange(MARKS_A_SEND)
    for number in count():
        if due > until:
            return
        await asyncio.sleep(due - time.monotonic())
        note = f"Change {seed}.{number}"
        for page in others:
            page.awaited[json.dumps(note).encode()] = due
        with counting_errors(own.tally):
            place = {"version": "v1", "part_id": 0, "face": chance.randrange(12), "barycentric": (0.2, 0.3, 0.5)}
            await own.calls.post("/marks", note=note, geometry=True, **place)
            own.tally.acknowledged.append((due, time.monotonic() - due))
            await own.refresh("own")
            if number % MARKS_A_SEND == first_send:
                await own.calls.post("/submissions", version="v1")
                await own.refresh("status", "submissions", "own", "sent", "build")
        due += MARK_SECONDS


async def wait_and_read(calls: Calls, wait_path: str, read_path: str) -> None:
    while True:
        with counting_errors(calls.tally):
            if json.loads(await calls.get(wait_path))["submission"]:
                await calls.post(read_path)
            continue
        await asyncio.sleep(1)
