"""A client on the agent's own computer: it takes paths, opens the browser and hands out the wait command."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from meshcue.client.client import Client, answers_in
from meshcue.client.program import shell_command
from meshcue.client.session import Session
from meshcue.client.transport import Json
from meshcue.contract import catalogue, limits
from meshcue.contract.errors import MeshCueError
from meshcue.contract.operation import ONE_OR_MANY, Operation, parse
from meshcue.contract.schemas import Schema

if TYPE_CHECKING:
    from meshcue.client.uploading import Uploaded

_PATHS = "Paths of the model files. The buffers and textures that they name are sent too."
_BROWSER = "Open the link here, unless a page shows the project."


def takes_files(operation: Operation[Any, Any]) -> bool:
    return "sidecars" in operation.input.model_fields


@dataclass
class DesktopClient(Client):
    backend: Session

    @classmethod
    def own_fields(cls, operation: Operation[Any, Any]) -> dict[str, Any]:
        fields = super().own_fields(operation)
        if takes_files(operation):
            paths = Annotated[list[str], ONE_OR_MANY, Field(max_length=limits.FILES, description=_PATHS)]
            fields["file"] = (paths, Field(default_factory=list))
        if operation.name == "open":
            fields["browser"] = (bool, Field(True, description=_BROWSER))
        return fields

    @classmethod
    def schema(cls, name: str) -> Schema:
        schema = super().schema(name)
        schema["properties"].pop("sidecars", None)
        return schema

    def send(self, operation: Operation[Any, Any], fields: Json, deadline: float) -> Json:
        calls = self._calls(operation, fields)
        browsers = [given.pop("browser", True) for _, given in calls]
        try:
            uploads = [self._upload(given) if takes_files(called) else None for called, given in calls]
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
                self._finish_open(own, browser=not later and browsers[index])
        return answer

    def _calls(self, operation: Operation[Any, Any], fields: Json) -> list[tuple[Operation[Any, Any], Json]]:
        """The call itself, or those of a batch, each with the very fields that will be sent."""
        if operation.name != "batch":
            return [(operation, fields)]
        batch = parse(self.input("batch"), fields)
        calls = []
        for entry, sent in zip(vars(batch)["calls"], fields["calls"], strict=True):
            called = catalogue.operation(entry.operation)
            if takes_files(called):
                given = operation.input.fields_of(batch, entry)
                sent["input"] = parse(self.input(called.name), given).model_dump(mode="json", exclude_unset=True)
            calls.append((called, sent.setdefault("input", {})))
        return calls

    def _upload(self, fields: Json) -> "Uploaded | None":
        """Puts upload ids in place of the paths in `fields`."""
        if not fields.get("file"):
            return None
        from meshcue.client.uploading import upload_models

        uploaded = upload_models(self.backend, fields["file"], self.report or (lambda text: None))
        fields |= {"file": uploaded.files, "sidecars": uploaded.sidecars}
        return uploaded

    def _finish_open(self, answer: Json, *, browser: bool) -> None:
        from meshcue.client.desktop import open_in_browser

        flags = self.backend.config.as_flags()
        answer["wait_command"] = shell_command("wait", f"--project={answer['project']}", *flags)
        if browser and not answer["page_open"]:
            open_in_browser(answer["url"])
