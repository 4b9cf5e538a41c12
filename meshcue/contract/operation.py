"""What is declared about an operation. Routes, subcommands, tools and the reference all derive from it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Generic, Literal, TypeVar, get_args
from urllib.parse import quote

from pydantic import BeforeValidator, ConfigDict, Field, ValidationError
from pydantic_core import ErrorDetails

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Message
from meshcue.contract.names import Name, ProjectName
from meshcue.contract.roles import Role
from meshcue.contract.slips import has_unit, mended, with_decimal_points

API_ROOT = "/api/v1"
OWNER_HEADER = "MeshCue-Owner"
WORKSPACE_HEADER = "MeshCue-Workspace"

Index = Annotated[int, Field(ge=0, lt=2**31)]
ONE_OR_MANY = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)


class Input(Message):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)


class ProjectInput(Input):
    project: ProjectName
    """The project's name."""


class VersionInput(ProjectInput):
    version: Name | None = None
    """Default: the active version."""


class PagedInput(Input):
    offset: Index = 0
    """Skip this many entries."""
    limit: Annotated[int, Field(ge=1, le=5_000)] = 200


class More(Message):
    """To go on, call again with the fields that follow `left_out`."""

    left_out: int
    offset: int
    version: str | None = None
    submission: int | None = None


class Paged(Message):
    more: More | None = None


InputT = TypeVar("InputT", bound=Input)
AnswerT = TypeVar("AnswerT", bound=Message)


@dataclass(frozen=True)
class Operation(Generic[InputT, AnswerT]):
    name: str
    description: str
    method: Literal["GET", "POST", "PATCH", "DELETE"]
    path: str
    input: type[InputT]
    answer: type[AnswerT]
    example: Mapping[str, Any] = field(default_factory=dict)
    """Typical fields as a client takes them, besides `project`. It holds every required one."""
    callers: Literal["anyone", "people", "owner"] = "anyone"
    """Among those who may see the project. `owner` admits people and the project's owning agent."""
    role: Role | None = None
    """The least role in the project or, without one, on the server. Default: viewer to read, reviewer to write."""
    guests: bool = True
    read_only: bool = False
    records_only: bool = False
    """It only reads the database and needs no geometry, so in a batch it sees the writes before it."""
    destructive: bool = False
    long: bool = False
    """It runs as a job, and answers 202 with that job when it is not done in time."""
    creates_project: bool = False
    paged: tuple[str, ...] = ()
    """The lists in the answer that `offset` and `limit` cut."""
    path_without_project: str | None = None
    """Where `project` is optional: a second route, for calls that give none."""

    @property
    def needs(self) -> Role:
        return self.role or ("viewer" if self.read_only else "reviewer")

    @property
    def summary(self) -> str:
        return self.description.split(". ")[0].removesuffix(".")

    @property
    def path_fields(self) -> list[str]:
        return re.findall(r"{(\w+)}", self.path)

    def take_path(self, fields: dict[str, Any]) -> str:
        """The route of a call. The fields that it holds are taken out of `fields`."""
        if self.path_without_project and not fields.get("project"):
            return self.path_without_project
        return self.path.format_map({name: quote(str(fields.pop(name)), safe="") for name in self.path_fields})

    @property
    def routes(self) -> "list[Operation[InputT, AnswerT]]":
        """Itself and, under a name of its own, any route without a project."""
        if not self.path_without_project:
            return [self]
        suffix = "file" if "file" in self.input.model_fields else "all"
        return [
            self,
            replace(self, name=f"{self.name}_{suffix}", path=self.path_without_project, path_without_project=None),
        ]

    @property
    def has_body(self) -> bool:
        return self.method in ("POST", "PATCH")


def parse(model: type[InputT], values: Mapping[str, Any]) -> InputT:
    """Checked input, or a refusal that names each fault. A null stands for a field that was not given."""
    given = {name: value for name, value in values.items() if value is not None or name not in model.model_fields}
    try:
        return _validate(model, given)
    except ValidationError as error:
        faults = "; ".join(_describe(fault) for fault in error.errors()[:5])
        unknown = next((fault["loc"] for fault in error.errors() if fault["type"] == "extra_forbidden"), ())
        valid = ", ".join(_holder(model, unknown[:-1]).model_fields) or "none"
        raise MeshCueError(Code.INVALID_INPUT, f"{faults}. Valid fields: {valid}.", "Mend it and call again.") from None


def _validate(model: type[InputT], given: dict[str, Any]) -> InputT:
    for mend in (mended, with_decimal_points):
        try:
            return model.model_validate(given)
        except ValidationError as error:
            given = mend(given, error.errors())
    return model.model_validate(given)


def _holder(model: type[Message], path: Sequence[str | int]) -> type[Message]:
    """The message that `path` leads to, through fields and lists."""
    for step in path:
        if step in model.model_fields:
            model = next(_messages_in(model.model_fields[str(step)].annotation), model)
    return model


def _messages_in(annotation: Any) -> Iterator[type[Message]]:
    if isinstance(annotation, type) and issubclass(annotation, Message):
        yield annotation
    for argument in get_args(annotation):
        yield from _messages_in(argument)


def _describe(fault: ErrorDetails) -> str:
    name = ".".join(str(step) for step in fault["loc"])
    if fault["type"] == "extra_forbidden":
        return f"Unknown field `{name}`"
    if fault["type"] == "float_parsing" and has_unit(str(fault["input"])):
        return f"`{name}` takes a number alone: in the unit that its description or `unit` names, or else in the file's"
    cause = fault["msg"].removeprefix("Value error, ").replace("a valid tuple", "a list")
    return f"`{name}`: {cause}" if name else cause
