"""Listening for the values that reviewers propose."""

import threading
import time

from meshcue.client.client import Client
from meshcue.client.config import Config
from meshcue.client.session import Session
from meshcue.contract.errors import MeshCueError
from meshcue.contract.operations.await_proposal import LONGEST_SECONDS
from meshcue.contract.sources import Proposal

_RETRY_SECONDS = 1


class Proposals:
    """Takes the next one only when the last is dealt with, so that values overtaken meanwhile are never built."""

    def __init__(self, config: Config, project: str, wake: threading.Event) -> None:
        self.waiting: Proposal | None = None
        self.unwatched = False
        """The server has no watcher on record."""
        self._ready = threading.Event()
        self._ready.set()
        self._session, self._project, self._wake = Session(config), project, wake
        self._session.may_start_server = False
        threading.Thread(target=self._listen, daemon=True).start()

    def dealt_with(self) -> None:
        self.waiting = None
        self._ready.set()

    def _listen(self) -> None:
        client = Client(self._session)
        while True:
            # Each call keeps the watcher present, so they go on during a long build.
            is_ready = self._ready.wait(LONGEST_SECONDS)
            fields = {"project": self._project, "timeout": LONGEST_SECONDS if is_ready else 0}
            try:
                answer = client.call("await_proposal", fields)
            except MeshCueError:
                time.sleep(_RETRY_SECONDS)
                continue
            if answer.get("unwatched"):
                self.unwatched = True
                self._wake.set()
                time.sleep(_RETRY_SECONDS)
            elif is_ready and (found := answer.get("proposal")):
                self._ready.clear()
                self.waiting = Proposal.model_validate(found)
                self._wake.set()
