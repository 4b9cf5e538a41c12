"""An input's fields as command-line flags."""

import argparse
import json
import re
import shlex
from typing import Any, NoReturn

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operation import Operation
from meshcue.contract.schemas import Schema
from meshcue.contract.slips import numbers_in

REPEATED: Schema = {"x-repeated": True}
"""Marks a list whose flag takes one word each time, so that a path may follow it."""


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str) -> None:
        super().__init__(f"meshcue {command}".strip(), description=description, allow_abbrev=False)
        self.schema: Schema = {"properties": {}}
        # So that `--point -1,2,3` and `-1e-3` are values.
        self._negative_number_matcher = re.compile(r"-\.?\d")
        self.add_argument("--json", action="store_true", help="print JSON on a terminal too")

    def parse_args(self, args: Any = None, namespace: Any = None) -> Any:
        """The flags from `add_flags` are gathered in `fields`."""
        options = super().parse_args(args, namespace)
        given = {name.removeprefix("field:"): typed for name, typed in vars(options).items() if ":" in name}
        options.fields = {name: _value(name, typed, self.schema["properties"][name]) for name, typed in given.items()}
        return options

    def options(self) -> dict[str, list[str]]:
        """Each long flag with the values that it can take, if they are known. A positional argument is ""."""
        return {
            flag: [str(choice) for choice in action.choices or self._listed(action)]
            for action in self._actions
            for flag in action.option_strings or [""]
            if not flag or flag.startswith("--")
        }

    def _listed(self, action: argparse.Action) -> list[str]:
        return list(self.schema["properties"].get(action.dest.removeprefix("field:"), {}).get("enum", []))

    def error(self, message: str) -> NoReturn:
        valid = ", ".join(filter(None, self.options()))
        raise MeshCueError(Code.INVALID_INPUT, f"{message}. Valid flags: {valid}.", f"See `{self.prog} --help`.")


def example_command(operation: Operation[Any, Any]) -> str:
    takes_project = "project" in operation.input.model_fields
    words = ["meshcue", operation.name, *(["--project", "bracket"] if takes_project else [])]
    for name, value in operation.example.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, list) and not isinstance(value[0], dict | list):
            words += [f"--{flag}", *map(str, value)]
        else:
            words += [f"--{flag}", value if isinstance(value, str) else json.dumps(value)]
    return shlex.join(words)


def add_flags(parser: Parser, schema: Schema) -> None:
    parser.schema = schema
    for name, field in schema["properties"].items():
        options: dict[str, Any] = {"dest": f"field:{name}", "default": argparse.SUPPRESS}
        options["help"] = field.get("description", "").replace("%", "%%")
        if field.get("type") == "boolean":
            options["action"] = argparse.BooleanOptionalAction
        else:
            options["metavar"] = "|".join(field.get("enum", [])) or name.upper()
            options["required"] = name in schema.get("required", [])
        if REPEATED.keys() & field:
            options |= {"action": "append", "metavar": "NAME=VALUE"}
        elif field.get("type") == "array":
            options |= {"nargs": "+", "action": "extend"}
        parser.add_argument(f"--{name.replace('_', '-')}", **options)


def _value(name: str, typed: Any, field: Schema) -> Any:
    """Scalars stay text, which the contract converts. A point may be `1 2 3`, `1,2,3` or `[1, 2, 3]`."""
    if field.get("type") == "object":
        return _json(name, typed)
    if field.get("type") != "array":
        return typed
    items = field["items"]
    if items.get("type") in ("number", "integer"):
        text = " ".join(typed)
        return numbers_in(text.replace(",", " ") if items["type"] == "integer" else text)
    if items.get("type") == "string":
        return typed
    if len(typed) == 1 and re.match(r"\s*\[\s*[\[{]", typed[0]):
        return _json(name, typed[0])
    return [_value(name, [word] if items.get("type") == "array" else word, items) for word in typed]


def _json(name: str, text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError as error:
        raise MeshCueError(Code.INVALID_INPUT, f"`{name}` is not JSON: {error}.", "Check its quotes.") from None
