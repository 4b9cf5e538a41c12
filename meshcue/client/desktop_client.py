"""A client on the agent's own computer: it takes paths, opens the browser and hands out the wait command."""

import math
import time
from contextlib import closing
from dataclasses import dataclass, field
from threading import Event
from typing import TYPE_CHECKING, Any

from meshcue.client.client import Client, Report, answers_in
from meshcue.client.program import shell_command
from meshcue.client.session import Session
from meshcue.client.transport import Json
from meshcue.contract import catalogue, limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import Operation, parse
from meshcue.contract.schemas import Schema

if TYPE_CHECKING:
    from meshcue.client.uploading import Uploaded

Calls = list[tuple[Operation[Any, Any], Json]]
_FILLED_IN_HERE = ("sidecars", "build", "autosave", "preview")
_USED_AFTERWARDS = {"open": ("browser", "host"), "source": ("folder",)}


def takes_files(operation: Operation[Any, Any]) -> bool:
    return "sidecars" in operation.input.model_fields or operation.name == "import_project"


def _has_local_fields(operation: Operation[Any, Any]) -> bool:
    return takes_files(operation) or operation.name in _USED_AFTERWARDS


@dataclass
class DesktopClient(Client):
    backend: Session
    _abandoned: Event = field(default_factory=Event, init=False)

    @classmethod
    def own_fields(cls, operation: Operation[Any, Any]) -> dict[str, Any]:
        if not _has_local_fields(operation):
            return super().own_fields(operation)
        from meshcue.client.local_fields import local_fields

        return super().own_fields(operation) | local_fields(operation)

    @classmethod
    def schema(cls, name: str) -> Schema:
        schema = super().schema(name)
        for hidden in _FILLED_IN_HERE if takes_files(catalogue.operation(name)) else ():
            schema["properties"].pop(hidden, None)
        return schema

    def abandon(self) -> None:
        self._abandoned.set()

    def send(self, operation: Operation[Any, Any], fields: Json, deadline: float) -> Json:
        calls = self._calls(operation, fields)
        if len(calls) == 1 and calls[0][0].name in ("job", "cancel") and (answer := self._about_compile(*calls[0])):
            in_batch = {"results": [{"operation": calls[0][0].name, "answer": answer}]}
            return in_batch if operation.name == "batch" else answer
        if deadline < math.inf and any(takes_files(called) and _compiles(given) for called, given in calls):
            return self._send_as_job(operation, fields, calls, deadline)
        return self._send(operation, fields, calls, deadline)

    def _send(self, operation: Operation[Any, Any], fields: Json, calls: Calls, deadline: float) -> Json:
        kept = [
            {name: given.pop(name) for name in _USED_AFTERWARDS.get(called.name, ()) if name in given}
            for called, given in calls
        ]
        for (_, given), local in zip(calls, kept, strict=True):
            given |= {"links": True} if local.get("folder") else {}
        try:
            uploads = [self._upload(called, given) if takes_files(called) else None for called, given in calls]
        except MeshCueError as error:
            if operation.name != "precheck":
                raise
            from meshcue.contract.operations.precheck import rejection

            return rejection(error).wire()
        try:
            answer = super().send(operation, fields, deadline)
        except MeshCueError as error:
            withheld = [reason for uploaded in uploads if uploaded for reason in uploaded.withheld]
            if not withheld:
                raise
            raise MeshCueError.of(error.problem, message=" ".join([str(error), *withheld])) from None
        for index, (name, own) in enumerate(answers_in(operation.name, answer)):
            later = operation.name in ("job", "cancel")
            if not later and (uploaded := uploads[index]):
                uploaded.add_to(own)
            if name == "open":
                self.finish_open(own, **{"browser": False} if later else kept[index])
            if name == "source" and not later and (folder := kept[index].get("folder")):
                from meshcue.client import checkout, uploading

                checkout.write_source(self.backend, own, uploading.absolute_path(folder))
        return answer

    def _send_as_job(self, operation: Operation[Any, Any], fields: Json, calls: Calls, deadline: float) -> Json:
        from meshcue.client import local_jobs

        def work(tick: Report) -> Json:
            with closing(Session(self.backend.config)) as session:
                return DesktopClient(session, tick, math.inf)._send(operation, fields, calls, math.inf)

        background = fields.pop("background", False)
        job = local_jobs.start(operation.name, work, self._abandoned)
        job.follow(0 if background else deadline, self.report)
        return job.outcome.result() if job.outcome.done() and not background else job.describe()

    def _about_compile(self, operation: Operation[Any, Any], fields: Json) -> Json | None:
        """None for a job of the server's."""
        from meshcue.client import local_jobs

        if not (job := local_jobs.find(str(fields.get("job")))):
            return None
        if operation.name == "cancel":
            job.cancelled.set()
        seconds = parse(operation.input, fields).timeout if operation.name == "job" else math.inf
        job.follow(time.monotonic() + min(seconds, limits.WAIT_SECONDS), self.report)
        return job.describe()

    def _calls(self, operation: Operation[Any, Any], fields: Json) -> Calls:
        """The call itself, or those of a batch, each with the very fields that will be sent."""
        if operation.name != "batch":
            return [(operation, fields)]
        batch = parse(self.input("batch"), fields)
        calls = []
        for entry, sent in zip(vars(batch)["calls"], fields["calls"], strict=True):
            called = catalogue.operation(entry.operation)
            if _has_local_fields(called):
                given = operation.input.fields_of(batch, entry)
                sent["input"] = parse(self.input(called.name), given).model_dump(mode="json", exclude_unset=True)
            calls.append((called, sent.setdefault("input", {})))
        return calls

    def _upload(self, operation: Operation[Any, Any], fields: Json) -> "Uploaded | None":
        """Puts upload ids in place of the paths in `fields`."""
        from meshcue.client import uploading

        report = self.report or (lambda text: None)
        if operation.name == "import_project":
            fields["file"] = [uploading.upload_as_it_is(self.backend, path, report) for path in fields.get("file", [])]
            return None
        recipe = uploading.recipe_from(fields)
        if not recipe.models:
            if recipe.parameters or recipe.typed or recipe.parameter_set:
                raise MeshCueError(Code.INVALID_INPUT, "Parameters need a `file`.", "Name the .scad file too.")
            return None
        uploaded = uploading.build_and_upload(self.backend, recipe, report, with_source=operation.name == "open")
        fields |= {name: value for name, value in uploaded.fields.items() if name in operation.input.model_fields}
        if operation.name != "open" and len(uploaded.built.compiled) == len(recipe.models):
            fields.setdefault("units", "mm")
        return uploaded

    def finish_open(self, answer: Json, *, browser: bool = True, host: str = "") -> None:
        from meshcue.client.desktop import open_in_browser

        flags = self.backend.config.as_flags()
        answer["wait_command"] = shell_command("wait", f"--project={answer['project']}", *flags)
        if browser and not answer["page_open"]:
            open_in_browser(answer["url"])
        if host == "lan":
            from meshcue.client import phone

            phone.offer(self.backend, answer)


def _compiles(fields: Json) -> bool:
    from meshcue.client import building, uploading

    return any(building.is_code(uploading.typed_path(path)) for path in fields.get("file", []))
