"""The fields that only a client on the agent's own computer takes, or that it takes as paths."""

from typing import Annotated, Any

from pydantic import Field

from meshcue.client.flags import REPEATED
from meshcue.client.phone import Host
from meshcue.contract import limits
from meshcue.contract.operation import ONE_OR_MANY, Operation
from meshcue.contract.schemas import UNLISTED
from meshcue.contract.sources import MOST_FILES, Values

_PATHS = "Paths of model or .scad files. The files that they name are sent too."
_CODE = "Paths of the text files that made the model, such as its script. They are stored with the version."
_BROWSER = "Open the link here, unless a page shows the project."
_FOLDER = "Write all the files into this folder. Nothing there is overwritten."


def local_fields(operation: Operation[Any, Any]) -> dict[str, Any]:
    if operation.name == "source":
        return {"folder": (str | None, Field(None, description=_FOLDER))}
    if operation.name == "import_project":
        return {"file": (_paths(1), Field(default_factory=list, description="The path of an exported project."))}
    is_open = operation.name == "open"
    fields = {
        "file": (_paths(limits.FILES), Field(default_factory=list, description=_PATHS)),
        "parameters": (Values | None, _optional("Values for a .scad file.", listed=is_open)),
        "parameter": (list[str] | None, _optional("One value for a .scad file; repeat it for more.", **REPEATED)),
        "parameter_set": (str | None, _optional("A Customizer preset, from the .json file beside the .scad file.")),
    }
    if is_open:
        fields["source"] = (
            _paths(MOST_FILES),
            Field(default_factory=list, description=_CODE, json_schema_extra=UNLISTED),
        )
        fields["browser"] = (bool, Field(True, description=_BROWSER))
        fields["host"] = (Host, Field("127.0.0.1", json_schema_extra=UNLISTED))
    return fields


def _paths(most: int) -> Any:
    return Annotated[list[str], ONE_OR_MANY, Field(max_length=most)]


def _optional(description: str, listed: bool = False, **marks: Any) -> Any:
    return Field(None, description=description, json_schema_extra=({} if listed else UNLISTED) | marks)
