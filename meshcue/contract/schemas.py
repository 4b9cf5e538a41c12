"""An input as plain JSON Schema, which strict clients accept: no references, and no null for "not given"."""

from typing import Any

from meshcue.contract.operation import Input

Schema = dict[str, Any]
UNLISTED: Schema = {"x-unlisted": True}
"""Marks a field that tool lists leave out. Any caller may still send it, and `help` shows it."""
_LEADING = ("project", "file", "version")


def input_schema(model: type[Input]) -> Schema:
    schema = model.model_json_schema()
    plain: Schema = _plain(schema, schema.pop("$defs", {}))
    plain.pop("description", None)
    fields = plain.setdefault("properties", {})
    plain["properties"] = {name: fields[name] for name in _LEADING if name in fields} | fields
    return plain


def _plain(schema: Schema, definitions: Schema) -> Schema:
    schema = {key: value for key, value in schema.items() if key != "title" and value is not None}
    if reference := schema.pop("$ref", None):
        return _plain(definitions[reference.rpartition("/")[2]] | schema, definitions)
    if choices := [choice for choice in schema.pop("anyOf", []) if choice != {"type": "null"}]:
        if len(choices) == 1:
            return _plain(choices[0] | schema, definitions)
        schema["anyOf"] = [_plain(choice, definitions) for choice in choices]
    if "const" in schema:
        schema["enum"] = [schema.pop("const")]
    # Every tuple in the contract holds one type.
    if items := schema.pop("prefixItems", [schema.get("items")])[0]:
        schema["items"] = _plain(items, definitions)
    if "properties" in schema:
        schema["properties"] = {name: _plain(field, definitions) for name, field in schema["properties"].items()}
    return schema
