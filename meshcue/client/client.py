"""An operation as the CLI and the MCP adapter offer it: with paths for uploads, and `open`'s conveniences."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Annotated, Any

from pydantic import Field, create_model

from meshcue.client.session import Session
from meshcue.client.transport import Json
from meshcue.contract import catalogue, limits
from meshcue.contract.errors import MeshCueError, Problem
from meshcue.contract.notices import Notice
from meshcue.contract.operation import ONE_OR_MANY, Input, Operation, parse
from meshcue.contract.schemas import Schema, input_schema

_PATHS = "Paths of the model files. The buffers, materials and textures that they name are sent too."
_BROWSER = "Open the link in this computer's browser, unless a page shows the project already."


def takes_files(operation: Operation[Any, Any]) -> bool:
    return "sidecars" in operation.input.model_fields


@cache
def client_input(name: str) -> type[Input]:
    operation = catalogue.operation(name)
    fields: dict[str, Any] = {}
    if takes_files(operation):
        paths = Annotated[list[str], ONE_OR_MANY, Field(max_length=limits.FILES, description=_PATHS)]
        fields["file"] = (paths, Field(default_factory=list))
    if name == "open":
        fields["browser"] = (bool, Field(True, description=_BROWSER))
    model: type[Input] = operation.input
    return create_model(model.__name__, __base__=model, **fields) if fields else model


def client_schema(name: str) -> Schema:
    schema = input_schema(client_input(name))
    schema["properties"].pop("sidecars", None)
    return schema


class Client:
    def __init__(self, session: Session, report: Callable[[str], None] | None = None, *, patient: bool = False) -> None:
        """`report` gets progress. A `patient` client follows a job to its end; another hands it to its caller."""
        self.session = session
        self._report = report
        self._patient = patient

    def call(self, name: str, arguments: Mapping[str, Any]) -> Json:
        operation = catalogue.operation(name)
        fields = parse(client_input(name), arguments).model_dump(exclude_unset=True)
        browser = fields.pop("browser", True)
        answer = self._call_with_files(operation, fields) if fields.get("file") and takes_files(operation) else None
        answer = answer or self._call(operation, fields)
        if name == "open" and "job" not in answer:
            self._finish_open(answer, browser=browser)
        elif name == "job" and answer["job"]["operation"] == "open" and "answer" in answer["job"]:
            self._finish_open(answer["job"]["answer"], browser=False)
        return answer

    def _call_with_files(self, operation: Operation[Any, Any], fields: Json) -> Json:
        from meshcue.client.uploading import upload_models

        try:
            uploaded = upload_models(self.session, fields["file"], self._report or (lambda text: None))
        except MeshCueError as error:
            if operation.name != "precheck":
                raise
            from meshcue.contract.operations.precheck import rejection

            return rejection(error).wire()
        try:
            answer = self._call(operation, fields | {"file": uploaded.files, "sidecars": uploaded.sidecars})
        except MeshCueError as error:
            cause = " ".join([str(error), *uploaded.withheld])
            raise MeshCueError.of(error.problem.model_copy(update={"message": cause})) from None
        if uploaded.sidecar_names:
            answer["sidecars"] = uploaded.sidecar_names
        for reason in uploaded.withheld:
            answer.setdefault("notices", []).append(Notice(code="SIDECAR_WITHHELD", message=reason).wire())
        return answer

    def _call(self, operation: Operation[Any, Any], fields: Json) -> Json:
        status, answer = self.session.call(operation, parse(operation.input, fields), patient=not self._report)
        return self._follow(answer["job"]) if status == 202 and self._patient else answer

    def _follow(self, job: Json) -> Json:
        try:
            while job["status"] == "running":
                if self._report:
                    self._report(job.get("progress", "Working"))
                arguments = {"job": job["id"], "timeout": 0.25 if self._report else limits.WAIT_SECONDS}
                job = self._call(catalogue.operation("job"), arguments)["job"]
        except KeyboardInterrupt:
            self.session.close()
            self.call("cancel", {"job": job["id"]})
            raise
        if "error" in job:
            raise MeshCueError.of(Problem.model_validate(job["error"]))
        return dict(job["answer"])

    def _finish_open(self, answer: Json, *, browser: bool) -> None:
        from meshcue.client.desktop import open_in_browser, shell_command

        answer["wait_command"] = shell_command(
            "wait", f"--project={answer['project']}", *self.session.config.as_flags()
        )
        if browser and not answer["page_open"]:
            open_in_browser(answer["url"])
