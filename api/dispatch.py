"""The one path of every call: check access, compute, then commit the change with its receipt."""

from dataclasses import dataclass, replace
from importlib import import_module
from inspect import iscoroutinefunction
from typing import Any

from asgiref.sync import sync_to_async
from django.db import connection

from api.call import Call
from api.handlers.job import follow
from meshcue.contract import limits
from meshcue.contract.errors import MeshCueError
from meshcue.contract.jobs import JobAnswer
from meshcue.contract.names import slug
from meshcue.contract.operation import Input, Operation
from models3d import jobs
from models3d.writing import writing
from reviews.activity import background
from reviews.activity.receipts import Once
from reviews.models import Project
from reviews.people import access, ownership

Answer = dict[str, Any]


@dataclass(frozen=True)
class Dispatch:
    operation: Operation[Any, Any]
    request: Input
    once: Once | None = None
    in_batch: bool = False
    """The job is the batch's, and does not end with this call."""

    @property
    def _handler(self) -> Any:
        return import_module(f"api.handlers.{self.operation.name}")

    async def answer(self, call: Call, *, patient: bool) -> tuple[int, Answer]:
        """The status and body. A long operation answers with its job unless it ends while a `patient` caller waits."""
        if self.waits:
            call = await sync_to_async(self._admit_and_release)(call)
            return 200, (await self._handler.handle(call, self.request)).wire()
        if not self.operation.long:
            return 200, await sync_to_async(self.perform)(call)
        running = await sync_to_async(self._answer_or_start)(call)
        if isinstance(running, dict):
            return 200, running
        job = await follow(call, running.id, limits.WAIT_SECONDS if patient else 0)
        if job.error:
            raise MeshCueError.of(job.error)
        return (200, job.answer) if job.answer and patient else (202, JobAnswer(job=job).wire())

    def _admit(self, call: Call, *, lock: bool = False) -> Call:
        caller, request, project = call.caller, self.request, None
        if "project" in self.operation.path_fields and (name := getattr(request, "project", None)):
            if not (self.operation.creates_project and access.may_create(caller, name)):
                project = access.admit(caller, name, self.operation.needs, guests=self.operation.guests)
        else:
            access.require(caller, None, self.operation.needs, guests=self.operation.guests)
        if project and lock:
            project = Project.objects.select_for_update().get(pk=project.pk)
        if project and call.running:
            call.running.projects.add(project.pk)
        if self.operation.callers == "people":
            access.require_person(caller)
        if project and self.operation.callers == "owner" and not getattr(request, "resume", False):
            ownership.require_owner(caller, project)
        return replace(call, found_project=project)

    def _admit_and_release(self, call: Call) -> Call:
        try:
            return self._admit(call)
        finally:
            connection.close()

    @property
    def waits(self) -> bool:
        return iscoroutinefunction(self._handler.handle)

    @property
    def computes(self) -> bool:
        """It has slow work, which `compute` does before any transaction."""
        if hasattr(self._handler, "needs_geometry"):
            return bool(self._handler.needs_geometry(self.request))
        return hasattr(self._handler, "prepare") or (self.operation.read_only and not self.operation.records_only)

    def compute(self, call: Call) -> Any:
        """For a read, its answer; for a write, what its handler prepares."""
        step = self._handler.handle if self.operation.read_only else self._handler.prepare
        return step(self._admit(call), self.request)

    def conclude(self, call: Call, computed: Any) -> Answer:
        """For a write, only inside a transaction."""
        if not (self.operation.read_only and self.computes):
            # Admitted again, because access may have ended or the project changed hands during the slow work.
            call = replace(call, caller=call.caller.afresh()) if self.computes else call
            call = self._admit(call, lock=not self.operation.read_only)
            prepared = []
            if hasattr(self._handler, "prepare"):
                prepared.append(computed if self.computes else self._handler.prepare(call, self.request))
            computed = self._handler.handle(call, self.request, *prepared)
        answer: Answer = computed.wire()
        return answer

    def perform(self, call: Call) -> Answer:
        if self.computes and (earlier := self._earlier_answer(call)):
            return self._end_job(call, earlier)
        computed = self.compute(call) if self.computes else None
        if self.operation.read_only:
            return self._end_job(call, self.conclude(call, computed))
        with writing(*self._scopes):
            if not (answer := self._earlier_answer(call)):
                answer = self.conclude(call, computed)
                if self.once:
                    self.once.remember(answer)
            return self._end_job(call, answer)

    @property
    def _scopes(self) -> list[str]:
        """Empty for a change that may reach beyond one project, such as a batch."""
        name = getattr(self.request, "project", None)
        if not name or "project" not in self.operation.path_fields:
            return []
        return [f"project {slug(name)}", *([f"receipt {self.once.key}"] if self.once else [])]

    def _earlier_answer(self, call: Call) -> Answer | None:
        earlier = self.once.earlier_answer() if self.once and not self.operation.read_only else None
        if earlier:
            self._admit(call)
        return earlier

    def _end_job(self, call: Call, answer: Answer) -> Answer:
        if call.running and not self.in_batch:
            call.running.succeed(answer)
        return answer

    def _answer_or_start(self, call: Call) -> Answer | jobs.Running:
        admitted = self._admit(call)
        if hasattr(self._handler, "is_quick") and self._handler.is_quick(admitted, self.request):
            return self.perform(call)
        running = background.start(
            call.caller.reference, self.operation.name, lambda job: self.perform(replace(call, running=job))
        )
        connection.close()
        return running
