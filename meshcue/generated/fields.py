"""A JSON Schema's fields as a table."""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field

from meshcue.contract.schemas import Schema
from meshcue.generated.markdown import table

_BOUNDS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
# Bounds from here up only keep a number within its column.
_UNBOUNDED = 2**31 - 1


@dataclass
class Fields:
    definitions: Schema = field(default_factory=dict)
    linked: set[str] = field(default_factory=set)
    """The definitions that the tables so far link to."""

    def of_input(self, schema: Schema) -> str:
        rows = [
            (f"`{name}`", self._kind(own), "required" if required else _default(own), own.get("description", ""))
            for name, own, required in _flattened(schema)
        ]
        return table(("Input", "Type", "Default", "Meaning"), rows) if rows else "It takes no input."

    def of_answer(self, schema: Schema, heading: str = "Answer") -> str:
        rows = [(f"`{name}`", self._kind(own), own.get("description", "")) for name, own, _ in _flattened(schema)]
        return table((heading, "Type", "Meaning"), rows)

    def _kind(self, schema: Schema) -> str:
        if name := schema.get("$ref", "").rpartition("/")[2]:
            if "properties" not in self.definitions[name]:
                return self._kind(self.definitions[name])
            self.linked.add(name)
            return f"[{name}](#{name.lower()}-object)"
        if choices := schema.get("anyOf") or schema.get("oneOf"):
            return " or ".join(self._kind(choice) for choice in choices if choice != {"type": "null"})
        if values := [schema["const"]] if "const" in schema else schema.get("enum"):
            return ", ".join(f"`{value}`" for value in values)
        if schema.get("type") == "array":
            item = self._kind(schema.get("prefixItems", [schema.get("items", {})])[0])
            least, most = schema.get("minItems"), schema.get("maxItems")
            if most and least == most:
                return f"{most} × {item}"
            return f"list of up to {most:,} × {item}" if most else f"list of {item}"
        bounds = [f"{sign} {schema[key]:,.12g}" for key, sign in _BOUNDS.items() if _is_stated(schema.get(key))]
        bounds += [f"≤ {schema['maxLength']:,} characters"] if "maxLength" in schema else []
        return str(schema.get("type", "any")) + (f" ({', '.join(bounds)})" if bounds else "")


def _is_stated(bound: float | None) -> bool:
    return bound is not None and abs(bound) < _UNBOUNDED


def _default(schema: Schema) -> str:
    return "" if schema.get("default") in (None, "", []) else f"`{json.dumps(schema['default'])}`"


def _flattened(schema: Schema, prefix: str = "") -> Iterator[tuple[str, Schema, bool]]:
    for name, own in schema.get("properties", {}).items():
        yield prefix + name, own, name in schema.get("required", [])
        yield from _flattened(own, f"{prefix}{name}.")
        yield from _flattened(own.get("items", {}), f"{prefix}{name}[].")
