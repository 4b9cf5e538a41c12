"""The one path of every call: check access, compute, then commit the change with its receipt."""

from collections.abc import Awaitable, Callable
from contextvars import copy_context
from dataclasses import dataclass, replace
from functools import cached_property, partial
from importlib import import_module
from inspect import iscoroutinefunction
from typing import Any

from django.conf import settings

from api import errors, recall, shares
from api.call import Call
from api.handlers.job import follow
from api.threads import in_thread
from meshcue.contract import limits
from meshcue.contract.errors import MeshCueError
from meshcue.contract.jobs import JobAnswer
from meshcue.contract.names import slug
from meshcue.contract.operation import Input, Operation
from models3d import jobs
from models3d.models import Job
from models3d.writing import writing
from reviews.activity import background
from reviews.activity.receipts import Once
from reviews.models import Project
from reviews.people import access, ownership
from reviews.projects import versions

Answer = dict[str, Any]
Waiting = Callable[[], Awaitable[tuple[int, Answer]]]
"""The rest of a call, for the event loop. It gives the status and body."""

_VERSION_FIELDS = ("version", "against", "parent")
"""The fields by which any operation names a version."""


@dataclass(frozen=True)
class Dispatch:
    operation: Operation[Any, Any]
    request: Input
    once: Once | None = None
    in_batch: bool = False
    """The job is the batch's, and does not end with this call."""

    @cached_property
    def _handler(self) -> Any:
        return import_module(f"api.handlers.{self.operation.name}")

    def begin(self, call: Call, *, patient: bool) -> Answer | Waiting:
        """All that needs a thread. A long operation answers with its job, unless a `patient` caller sees it end."""
        if self.waits:
            return partial(self._wait, self._admit(call))
        if not self.operation.long:
            return self.perform(call)
        if not self._earlier_answer(call):
            admitted = self._admit(call)
            if hasattr(self._handler, "is_quick") and self._handler.is_quick(admitted, self.request):
                return self.perform(call)
        return partial(self._follow, call, self._start(call), patient)

    def begin_encoded(self, call: Call, *, patient: bool) -> bytes | Waiting:
        def answer() -> bytes | Waiting:
            begun = self.begin(call, patient=patient)
            return errors.encoded(begun) if isinstance(begun, dict) else begun

        if not hasattr(self._handler, "stamp"):
            return answer()
        admitted = self._admit(call)
        audience, stamp = self._handler.stamp(admitted, self.request)
        question = self.operation.name, self.request.model_dump_json(), audience
        return recall.recalled(admitted, question, stamp, answer)

    async def answer(self, call: Call, *, patient: bool) -> tuple[int, Answer]:
        """The status and body."""
        begun = await in_thread(self.begin, call, patient=patient)
        return (200, begun) if isinstance(begun, dict) else await begun()

    async def _wait(self, call: Call) -> tuple[int, Answer]:
        with shares.waits.held(call.caller.key):
            return 200, (await self._handler.handle(call, self.request)).wire()

    async def _follow(self, call: Call, running: jobs.Running, patient: bool) -> tuple[int, Answer]:
        job = await follow(call, running.id, limits.WAIT_SECONDS if patient else 0)
        if job.error:
            raise MeshCueError.of(job.error)
        return (200, job.answer) if job.answer and patient else (202, JobAnswer(job=job).wire())

    def _admit(self, call: Call, *, lock: bool = False) -> Call:
        caller, request, project = call.caller, self.request, None
        if name := self._project_name:
            if not (self.operation.creates_project and access.may_create(caller, name)):
                project = access.admit(caller, name, self.operation.needs, guests=self.operation.guests)
        else:
            access.require(caller, None, self.operation.needs, guests=self.operation.guests)
        # SQLite has one writer, so there the row that was just read cannot change.
        if project and lock and settings.ON_POSTGRES:
            project = Project.objects.select_for_update().get(pk=project.pk)
        if project and call.running:
            call.running.projects.add(project.pk)
        if project:
            versions.require_visible(caller, project, *(getattr(request, field, None) for field in _VERSION_FIELDS))
        if self.operation.callers == "people":
            access.require_person(caller)
        if project and self.operation.callers == "owner" and not getattr(request, "resume", False):
            ownership.require_owner(caller, project)
        return replace(call, found_project=project)

    @property
    def _project_name(self) -> str | None:
        return getattr(self.request, "project", None) if "project" in self.operation.path_fields else None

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
        if not (name := self._project_name):
            return []
        return [f"project {slug(name)}", *([f"receipt {self.once.key}"] if self.once else [])]

    def _earlier_answer(self, call: Call) -> Answer | None:
        earlier = self.once.earlier_answer() if self.once and not self.operation.read_only else None
        # The project may since have changed hands, been archived or been deleted, perhaps by this very call.
        if earlier and (name := self._project_name) and Project.objects.named(name).exists():
            project = access.admit(call.caller, name, guests=self.operation.guests)
            if call.running:
                call.running.projects.add(project.pk)
        return earlier

    def _end_job(self, call: Call, answer: Answer) -> Answer:
        if call.running and not self.in_batch:
            call.running.succeed(answer)
        return answer

    def _start(self, call: Call) -> jobs.Running:
        def work(job: jobs.Running) -> None:
            try:
                self.perform(replace(call, running=job))
            except Exception as error:
                raise errors.named(error) from None

        reference = call.caller.reference
        with writing(f"jobs {reference}"):
            shares.require_room("jobs", Job.objects.filter(status=Job.Status.RUNNING, caller=reference).count())
            # In this request's context, so that what the job logs bears its id.
            context = copy_context()
            return background.start(reference, self.operation.name, lambda job: context.run(work, job))
