"""Calls that compile for longer than an MCP client waits. They go on in this process, and `job` asks about them."""

import secrets
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from dataclasses import dataclass, field

from meshcue.client.client import Report
from meshcue.client.transport import Json
from meshcue.contract.errors import Code, MeshCueError

_PREFIX = "local-"
_KEPT = 100
_LOOK_SECONDS = 0.05
_jobs: dict[str, "LocalJob"] = {}


@dataclass
class LocalJob:
    operation: str
    cancelled: threading.Event
    id: str = field(default_factory=lambda: _PREFIX + secrets.token_hex(8))
    progress: str = "Compiling"
    outcome: Future[Json] = field(default_factory=Future)

    def tick(self, progress: str) -> None:
        self.progress = progress
        if self.cancelled.is_set():
            raise MeshCueError(Code.CANCELLED, "The call was cancelled.", "Call again if you still want it.")

    def follow(self, deadline: float, report: Report | None) -> None:
        while not self.outcome.done() and time.monotonic() < deadline:
            if report:
                report(self.progress)
            wait([self.outcome], _LOOK_SECONDS)

    def describe(self) -> Json:
        """As `job` answers."""
        job: Json = {"id": self.id, "operation": self.operation}
        if not self.outcome.done():
            return {"job": job | {"status": "running", "progress": self.progress}}
        try:
            return {"job": job | {"status": "done", "answer": self.outcome.result()}}
        except MeshCueError as error:
            return {"job": job | {"status": "failed", "error": error.problem.wire()}}


def start(operation: str, work: Callable[[Report], Json], cancelled: threading.Event) -> LocalJob:
    job = LocalJob(operation, cancelled)

    def run() -> None:
        try:
            job.outcome.set_result(work(job.tick))
        except Exception as error:
            job.outcome.set_exception(error)

    for ended in [key for key, earlier in list(_jobs.items()) if earlier.outcome.done()][:-_KEPT]:
        _jobs.pop(ended, None)
    _jobs[job.id] = job
    threading.Thread(target=run, daemon=True).start()
    return job


def find(job_id: str) -> LocalJob | None:
    """None for a job of the server's."""
    if job_id in _jobs or not job_id.startswith(_PREFIX):
        return _jobs.get(job_id)
    cause = f"There is no job {job_id}: a compile ends with the program that started it."
    raise MeshCueError(Code.NOT_FOUND, cause, "Make the call again.")
