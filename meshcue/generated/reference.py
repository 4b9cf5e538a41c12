"""The operation reference."""

from typing import Any

from pydantic.json_schema import models_json_schema

from meshcue.client.flags import example_command
from meshcue.contract import catalogue, limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import API_ROOT, Operation
from meshcue.contract.schemas import Schema, input_schema
from meshcue.generated.fields import Fields
from meshcue.generated.markdown import NOTICE, table

_INTRODUCTION = """\
An operation has one name, as a `meshcue` subcommand, an MCP tool and an `operationId` in `/api/v1/openapi.json`.
[agents.md](agents.md) shows how they fit together.

The tables give the REST fields. A field in the route goes there; the others go in a JSON body for `POST` and `PATCH`,
and otherwise in the query. An answer leaves out most fields that have no value. The clients differ in these ways:

- On the command line, `agent_name` is `--agent-name`.
- The CLI and `meshcue-mcp` take paths in `file`, and find the `sidecars` themselves. REST and `/mcp` take upload ids.
- In the CLI and `meshcue-mcp`, `open` also takes `browser` and answers with a `wait_command`.
- In the CLI and MCP, an operation that runs as a job takes `background`, to answer with the job at once."""
_FAILURES = """\
A failure is `{"error": {"code", "message", "next"}}`: `message` names the cause and `next` says what to do. It comes
with the HTTP status below, with exit status 1, or as an MCP tool error."""
_ROLES = {"viewer": "anyone with access", "reviewer": "reviewers", "admin": "administrators"}
_CALLERS = {"anyone": "", "people": ", not agents", "owner": "; of agents, the one that owns the project"}
_TRAITS = {
    "read_only": "It changes nothing.",
    "destructive": "It can remove or replace something.",
    "long": "It runs as a job, and answers 202 with that job if it is not done in time.",
    "paged": "Its answer is paged.",
}
# A code or limit that these two tables lack is listed under its own name.
_MEANINGS = {
    "INVALID_INPUT": "A field is missing, unknown or out of range.",
    "UNAUTHENTICATED": "There is no valid token or session.",
    "FORBIDDEN": "This caller may not do that.",
    "NOT_FOUND": "It does not exist, or this caller cannot see it.",
    "METHOD_NOT_ALLOWED": "The route does not take that HTTP method.",
    "CONFLICT": "The call does not fit the present state, such as a change to a mark that has been sent.",
    "RESUME_REQUIRED": "Another agent owns the project.",
    "REVIEW_BUSY": "The server was asked to stop while a review is open.",
    "NOTHING_TO_SEND": "The submission would have no mark and no note.",
    "TOO_MANY": "This caller has too many uploads, jobs, sockets or waits at once.",
    "CANCELLED": "The job was cancelled.",
    "REQUEST_TOO_LARGE": "The request is over its size limit.",
    "FILE_UNREADABLE": "A file on the client's computer could not be used.",
    "MODEL_FORMAT": "The file is damaged, or not in a format that MeshCue reads.",
    "MODEL_EMPTY": "The file holds no surface to show.",
    "MODEL_LIMIT": "The model is over a limit.",
    "TEXTURE_LIMIT": "The textures are over a limit.",
    "COMPILE_FAILED": "The source did not compile; `diagnostics` says where.",
    "COMPILER_MISSING": "OpenSCAD was not found on the client's computer.",
    "NO_SURFACE": "There is no surface at that place.",
    "UNDETERMINED": "The places given do not determine what was asked for.",
    "WORKER_FAILED": "The process that handles geometry failed.",
    "SERVER_UNAVAILABLE": "The server could not be reached or started.",
    "STORAGE_FULL": "The server's disk is full. Nothing was changed.",
    "SERVER_RELEASE": "The local server and the client are different releases.",
    "DATA_FOLDER": "The data folder cannot be used.",
    "INTERNAL": "A fault in MeshCue.",
    "FILE_BYTES": "One file",
    "UNPACKED_BYTES": "An archive or compressed model, once unpacked",
    "FILES": "Model files in a version",
    "SIDECARS": "Other files that a model names",
    "STORED_TRIANGLES": "Triangles stored",
    "DRAWN_TRIANGLES": "Triangles drawn, counting every instance",
    "NESTING": "Depth of the part tree",
    "TEXTURE_SIDE": "Pixels on a texture's side",
    "TEXTURE_BYTES": "Textures, once decoded",
    "PAGE_TEXTURE_BYTES": "Textures in the page, above which it shows smaller copies",
    "NOTE_CHARACTERS": "Characters in a note",
    "NAME_CHARACTERS": "Characters in a name",
    "REQUEST_BYTES": "A request, other than an upload",
    "DRAIN_SECONDS": "Seconds for which a stopping server finishes its work",
    "LOG_BYTES": "The background server's log, before it is rotated",
    "WAIT_SECONDS": "Seconds for which one call waits",
}


def page() -> str:
    operations = catalogue.operations()
    references, schema = models_json_schema([(operation.answer, "serialization") for operation in operations])
    fields = Fields(schema["$defs"])
    index = [(f"[`{operation.name}`](#{operation.name})", f"{operation.summary}.") for operation in operations]
    blocks = [NOTICE, "# Operations", _INTRODUCTION, table(("Operation", "What it does"), index)]
    for operation in operations:
        name = references[operation.answer, "serialization"]["$ref"].rpartition("/")[2]
        blocks += _operation(operation, fields.definitions[name], fields)
    codes = [(f"`{code}`", str(MeshCueError(code, "", "").status), _meaning(code)) for code in Code]
    stated = [(_meaning(name), _amount(name, value)) for name, value in vars(limits).items() if _is_limit(name)]
    stated += [(f"One caller's {kind} at once", f"{most:,}") for kind, most in limits.AT_ONCE.items()]
    blocks += ["## Objects in answers", *_objects(fields)]
    blocks += ["## Error codes", _FAILURES, table(("Code", "Status", "Meaning"), codes)]
    blocks += ["## Limits", table(("What", "Limit"), stated)]
    return "\n\n".join(blocks) + "\n"


def _operation(operation: Operation[Any, Any], answer: Schema, fields: Fields) -> list[str]:
    traits = [text for trait, text in _TRAITS.items() if getattr(operation, trait)]
    paths = " or, without a project, ".join(f"`{each.method} {API_ROOT}{each.path}`" for each in operation.routes)
    route = f"{paths}, for {_who(operation)}."
    return [
        f"## {operation.name}",
        operation.description,
        " ".join([route, *traits]),
        fields.of_input(input_schema(operation.input)),
        fields.of_answer(answer),
        f"```sh\n{example_command(operation)}\n```",
    ]


def _who(operation: Operation[Any, Any]) -> str:
    return _ROLES[operation.needs] + ("" if operation.guests else ", not guests") + _CALLERS[operation.callers]


def _objects(fields: Fields) -> list[str]:
    sections: dict[str, str] = {}
    # An object's table can link to further objects.
    while missing := fields.linked - sections.keys():
        for name in missing:
            schema = fields.definitions[name]
            blocks = (f"### {name} object", schema.get("description"), fields.of_answer(schema, "Field"))
            sections[name] = "\n\n".join(filter(None, blocks))
    return [sections[name] for name in sorted(sections)]


def _meaning(name: str) -> str:
    return _MEANINGS.get(name, name.replace("_", " ").capitalize())


def _is_limit(name: str) -> bool:
    return name.isupper() and name not in ("MIB", "GIB", "AT_ONCE")


def _amount(name: str, value: float) -> str:
    if not name.endswith("_BYTES") or value < limits.MIB:
        return f"{value:,}"
    return f"{value / limits.GIB:g} GiB" if value >= limits.GIB else f"{value / limits.MIB:g} MiB"
