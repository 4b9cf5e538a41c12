"""Which tools an MCP client is shown, and in how many bytes. Any operation can be called, listed or not."""

from functools import cache
from typing import Any, Literal, get_args

from meshcue.client.client import Client
from meshcue.client.transport import Json
from meshcue.contract import catalogue
from meshcue.contract.operation import Input, parse
from meshcue.contract.schemas import UNLISTED, Schema, input_schema

ToolList = Literal["default", "compact", "full"]
TOOL_LISTS: tuple[ToolList, ...] = get_args(ToolList)

_COMPACT = ("open", "wait", "read", "echo", "render", "validate", "batch", "job")
_DEFAULT = (
    *("open", "wait", "read", "echo", "reply", "marks", "mark", "status", "projects", "invite", "activate"),
    *("describe", "measure", "render", "pick", "compare", "validate", "batch", "job"),
)
_ALSO_USEFUL = ("precheck", "source", "section", "feature", "fit", "query", "export", "declare", "cancel")
# In the compact list a tool keeps only these of its optional fields; `help` has the others.
_ESSENTIAL = {
    *("project", "version", "file", "sidecars", "summary", "agent_name", "units", "submission", "timeout"),
    *("view", "marks", "profile", "mode", "parameters", "browser"),
}
# Outside the full list, `pick` is offered by picture id only, which spares a second copy of `render`'s fields.
_BY_PICTURE = {"project", "picture", "pixel"}
# The server checks these, and its refusals name them.
_CONSTRAINTS = {
    *("minLength", "maxLength", "pattern", "minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"),
    *("minItems", "maxItems", "additionalProperties", "patternProperties", "propertyNames", "maxProperties"),
}


class HelpInput(Input):
    operation: str | None = None


@cache
def tools(client: type[Client], which: ToolList) -> list[Json]:
    """As MCP's JSON, which every caller shares."""
    listed = [_tool(client, name, which) for name in _names(client, which)]
    if which == "full":
        return listed
    such_as = f": {', '.join(_ALSO_USEFUL)} and more" if which == "default" else ""
    rest = f"Without `operation`, list them all{such_as}."
    description = f"Get an operation's full input schema, to run it with `batch`. {rest}"
    schema = _lean(input_schema(HelpInput))
    return [*listed, {"name": "help", "description": description, "inputSchema": schema, "annotations": _READS}]


def explain(client: type[Client], arguments: Json) -> Json:
    if name := parse(HelpInput, arguments).operation:
        operation = catalogue.operation(name)
        example = {"operation": name, "input": operation.example}
        return {"description": operation.description, "input": client.schema(name), "example_for_batch": example}
    return {"operations": {name: catalogue.operation(name).summary for name in _names(client, "full")}}


def _names(client: type[Client], which: ToolList) -> list[str]:
    chosen = {"compact": _COMPACT, "default": _DEFAULT, "full": catalogue.NAMES}[which]
    names = [name for name in chosen if name in catalogue.NAMES and name != "upload_url"]
    takes_upload_ids = "sidecars" in client.schema("open")["properties"]
    return [*names, "upload_url"] if takes_upload_ids else names


_READS = {"readOnlyHint": True, "destructiveHint": False}


def _tool(client: type[Client], name: str, which: ToolList) -> Json:
    operation, schema = catalogue.operation(name), _lean(client.schema(name))
    if which == "compact" or (which == "default" and name == "pick"):
        kept = _BY_PICTURE if name == "pick" else _ESSENTIAL | set(schema.get("required", []))
        schema["properties"] = {field: value for field, value in schema["properties"].items() if field in kept}
    if which == "compact":
        if name == "open":
            # Without `name` beside it, it would be taken for the new version's name.
            del schema["properties"]["version"]
        # A field's first sentence is enough to call it by.
        for field in schema["properties"].values():
            if "description" in field:
                field["description"] = field["description"].partition(". ")[0]
    hints = {"readOnlyHint": operation.read_only, "destructiveHint": operation.destructive}
    return {"name": name, "description": operation.description, "inputSchema": schema, "annotations": hints}


def _lean(schema: Schema) -> Schema:
    lean: dict[str, Any] = {key: value for key, value in schema.items() if key not in _CONSTRAINTS}
    if not lean.get("default"):
        lean.pop("default", None)
    if "items" in lean:
        lean["items"] = _lean(lean["items"])
    if "anyOf" in lean:
        lean["anyOf"] = [_lean(choice) for choice in lean["anyOf"]]
    if "properties" in lean:
        # Paging and `version` are explained once, in the instructions.
        listed = {name: field for name, field in lean["properties"].items() if not UNLISTED.keys() & field}
        fields = {name: _lean(field) for name, field in listed.items() if name != "limit"}
        lean["properties"] = {
            name: {"type": field["type"]} if _is_usual(field) else field for name, field in fields.items()
        }
    return lean


def _is_usual(field: Schema) -> bool:
    return field.get("description") in (
        "The project's name.",
        "Default: the active version.",
        "Skip this many entries.",
    )
