"""An operation as the CLI and the MCP tools offer it: long calls are followed, with progress."""

import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Any, Protocol

from pydantic import Field, create_model

from meshcue.client.transport import Json
from meshcue.contract import catalogue, limits
from meshcue.contract.errors import Code, MeshCueError, Problem
from meshcue.contract.operation import Input, Operation, parse
from meshcue.contract.schemas import Schema, input_schema

Report = Callable[[str], None]
_REPORT_SECONDS = 0.25


class Backend(Protocol):
    """A server: over HTTP, or the one that this code runs in."""

    def call(self, operation: Operation[Any, Any], request: Input, *, patient: bool = True) -> tuple[int, Json]: ...

    def fetch(self, url: str) -> bytes: ...

    def abort(self) -> None: ...

    def close(self) -> None: ...


@dataclass
class Client:
    backend: Backend
    report: Report | None = None
    patience: float = limits.WAIT_SECONDS
    """Seconds for which a job is followed, before it is handed to the caller."""

    @classmethod
    def own_fields(cls, operation: Operation[Any, Any]) -> dict[str, Any]:
        """What this kind of client adds to the contract's input, or takes differently."""
        return {"background": (bool, Field(False, description="Answer with a job at once."))} if operation.long else {}

    @classmethod
    @cache
    def input(cls, name: str) -> type[Input]:
        operation = catalogue.operation(name)
        model: type[Input] = operation.input
        fields = cls.own_fields(operation)
        return create_model(model.__name__, __base__=model, **fields) if fields else model

    @classmethod
    def schema(cls, name: str) -> Schema:
        return input_schema(cls.input(name))

    def abandon(self) -> None:
        """From any thread: the caller has cancelled the call that is under way."""

    def call(self, name: str, arguments: Mapping[str, Any]) -> Json:
        fields = parse(self.input(name), arguments).model_dump(exclude_unset=True)
        return self.send(catalogue.operation(name), fields, time.monotonic() + self.patience)

    def send(self, operation: Operation[Any, Any], fields: Json, deadline: float) -> Json:
        background = fields.pop("background", False)
        # The server's own wait would pass the deadline if an upload has used some of the time.
        patient = not (background or self.report) and deadline - time.monotonic() > limits.WAIT_SECONDS - 2
        status, answer = self.backend.call(operation, parse(operation.input, fields), patient=patient)
        return self._follow(answer["job"], deadline) if status == 202 and not background else answer

    def _follow(self, job: Json, deadline: float) -> Json:
        try:
            while job["status"] == "running" and (left := deadline - time.monotonic()) > 0:
                if self.report:
                    self.report(job.get("progress", "Working"))
                timeout = min(left, _REPORT_SECONDS if self.report else limits.WAIT_SECONDS)
                job = self._about("job", job=job["id"], timeout=timeout)
        except (KeyboardInterrupt, MeshCueError) as error:
            if isinstance(error, KeyboardInterrupt) or error.code == Code.CANCELLED:
                self.backend.close()
                self._about("cancel", job=job["id"])
            raise
        if "error" in job:
            raise MeshCueError.of(Problem.model_validate(job["error"]))
        return dict(job.get("answer") or {"job": job})

    def _about(self, name: str, **fields: Any) -> Json:
        operation = catalogue.operation(name)
        return dict(self.backend.call(operation, parse(operation.input, fields))[1]["job"])


def answers_in(name: str, answer: Json) -> list[tuple[str, Json]]:
    """Each operation's own answer, out of any job or batch that holds it."""
    if job := answer.get("job"):
        return answers_in(job["operation"], job["answer"]) if "answer" in job else []
    if name == "batch":
        return [(result["operation"], result["answer"]) for result in answer["results"]]
    return [(name, answer)]


def pictures_in(answer: Json) -> list[Json]:
    return [picture for picture in (answer.get("picture"), *answer.get("pictures", [])) if picture]
