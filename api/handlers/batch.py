"""All geometry runs first, and then every write commits in one transaction."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from asgiref.sync import async_to_sync

from api import errors
from api.call import Call
from api.dispatch import Answer, Dispatch
from meshcue.contract import catalogue
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import slug
from meshcue.contract.operation import parse
from meshcue.contract.operations.batch import BatchAnswer, BatchInput, BatchResult
from reviews.activity.receipts import Once

# Writes that change what a later call's geometry would be computed on.
_CHANGE_THE_MODEL = {"open", "activate", "declare"}
_CHANGE_THE_REVIEW = {
    *("mark", "edit_mark", "delete_mark", "place_mark", "reply", "retract"),
    *("submit", "finish", "read", "approve", "gate"),
}
_IGNORE_THE_REVIEW = {"mark", "open", "precheck", "describe", "feature", "query", "fit", "section"}


@dataclass
class Run:
    request: BatchInput
    steps: list[Dispatch] = field(default_factory=list)
    computed: dict[int, Any] = field(default_factory=dict)
    answers: dict[int, Answer] = field(default_factory=dict)
    seconds: dict[int, float] = field(default_factory=dict)

    @contextmanager
    def at(self, index: int) -> Iterator[None]:
        """Times call `index`, and turns its refusal into the batch's."""
        start = time.perf_counter()
        try:
            yield
        except Exception as error:
            raise self._refusal(index, errors.named(error)) from None
        self.seconds[index] = self.seconds.get(index, 0) + time.perf_counter() - start

    def results(self) -> list[BatchResult]:
        return [
            BatchResult(
                operation=call.operation,
                answer=self.answers.get(index),
                dropped=index not in self.answers or None,
                ms=round(self.seconds[index] * 1000, 1) if self.request.timings and index in self.answers else None,
            )
            for index, call in enumerate(self.request.calls)
        ]

    def _refusal(self, index: int, error: MeshCueError) -> MeshCueError:
        if self.request.atomic:
            self.answers.clear()
        results = self.results()
        results[index] = BatchResult(operation=results[index].operation, error=error.problem)
        outcome = "The calls before it stand, and the rest were dropped." if self.answers else "Nothing was written."
        cause = f"Call {index + 1} (`{results[index].operation}`) was refused: {error} {outcome}"
        return MeshCueError.of(error.problem, message=cause, results=[result.wire() for result in results])


def prepare(call: Call, request: BatchInput) -> Run:
    run = Run(request)
    for index, entry in enumerate(request.calls):
        with run.at(index):
            operation = catalogue.operation(entry.operation)
            given = parse(operation.input, request.fields_of(entry))
            # Each write commits alone unless the batch is atomic, so each needs a key of its own for a retry.
            key = f"{call.idempotency_key}/{index}"
            once = Once.of(call.caller, key, operation.name, given) if call.idempotency_key else None
            run.steps.append(Dispatch(operation, given, once, in_batch=True))
            _check_fits(run.steps, atomic=request.atomic)
    for index, step in enumerate(run.steps):
        with run.at(index):
            call.job.check()
            if step.waits:
                run.answers[index] = async_to_sync(step.answer)(call, patient=False)[1]
            elif not request.atomic:
                run.answers[index] = step.perform(call)
            elif step.computes:
                run.computed[index] = step.compute(call)
    return run


def handle(call: Call, request: BatchInput, run: Run) -> BatchAnswer:
    for index, step in enumerate(run.steps if request.atomic else []):
        with run.at(index):
            if not step.waits:
                run.answers[index] = step.conclude(call, run.computed.get(index))
    return BatchAnswer(results=run.results())


def _check_fits(steps: list[Dispatch], *, atomic: bool) -> None:
    *earlier, step = steps
    name = step.operation.name
    if name == "batch" or (step.waits and not step.operation.read_only):
        raise MeshCueError(Code.INVALID_INPUT, f"`{name}` cannot run inside a batch.", "Call it by itself.")
    if step.waits and getattr(step.request, "timeout", None) != 0:
        remedy = "Give `timeout` 0, or call it by itself."
        raise MeshCueError(Code.INVALID_INPUT, f"`{name}` cannot wait inside a batch.", remedy)
    if not (atomic and (step.computes or step.waits)):
        return
    blocking = _CHANGE_THE_MODEL if name in _IGNORE_THE_REVIEW else _CHANGE_THE_MODEL | _CHANGE_THE_REVIEW
    for number, other in enumerate(earlier, 1):
        if other.operation.name in blocking and _project(other) == _project(step):
            cause = f"It would not see what call {number} (`{other.operation.name}`) writes, as geometry runs first."
            remedy = f"Split the batch before call {len(steps)}, or set `atomic` to false."
            raise MeshCueError(Code.INVALID_INPUT, cause, remedy)


def _project(step: Dispatch) -> str:
    return slug(getattr(step.request, "project", None) or "")
