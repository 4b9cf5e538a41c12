"""Answers on stdout: JSON for programs, and an outline for people."""

import json
import re
import shutil
import sys
from collections.abc import Iterator, Mapping
from typing import Any

# Notes and names come from other people and from files, and must not be able to steer the terminal.
_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_FOR_PROGRAMS = {"sha256", "barycentric", "event", "stage"}


class Printer:
    def __init__(self, *, as_json: bool) -> None:
        self.for_people = not as_json and sys.stdout.isatty()

    def progress(self, text: str) -> None:
        if self.for_people and sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"\r{_visible(text)[:width]:{width}}\r", end="", file=sys.stderr, flush=True)

    def answer(self, answer: Mapping[str, Any], text: str | None = None) -> None:
        """`text` is what a person sees in place of the outline."""
        self.progress("")
        if self.for_people:
            print(_visible(text or "\n".join(_outline(answer))), flush=True)
        else:
            # PowerShell reads a pipe in the console's code page, which only ASCII survives.
            written = json.dumps(answer, ensure_ascii=sys.platform == "win32")
            sys.stdout.buffer.write(written.encode(errors="replace") + b"\n")
            sys.stdout.flush()

    def failure(self, failure: Mapping[str, Any]) -> None:
        error = failure["error"]
        listed = [f"  {diagnostic_line(entry)}" for entry in error.get("diagnostics", [])]
        self.answer(failure, "\n".join([f"{error['message']} ({error['code']})", *listed, error["next"]]))


def diagnostic_line(entry: Mapping[str, Any]) -> str:
    """In the form that editors and terminals turn into a link."""
    place = ":".join(str(entry[name]) for name in ("file", "line") if name in entry)
    return ": ".join(filter(None, (place, entry["severity"], entry["message"])))


def _visible(text: str) -> str:
    escaped = _CONTROL.sub(lambda match: ascii(match[0])[1:-1], text)
    return escaped.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


def _outline(fields: Mapping[str, Any]) -> Iterator[str]:
    shown = {name.replace("_", " "): value for name, value in fields.items() if _is_worth_showing(name, value)}
    width = max(map(len, shown), default=0) + 2
    for name, value in shown.items():
        if isinstance(value, dict):
            yield name
            yield from (f"  {line}" for line in _outline(value))
        elif name == "diagnostics":
            yield name
            yield from (f"  {diagnostic_line(entry)}" for entry in value)
        elif isinstance(value, list) and isinstance(value[0], dict):
            yield name
            for entry in value:
                lines = [entry["message"]] if name == "notices" else _outline(entry)
                yield from (f"  {' ' if number else '-'} {line}" for number, line in enumerate(lines))
        else:
            first, *rest = _inline(value).split("\n")
            yield f"{name:{width}}{first}"
            yield from (" " * width + line for line in rest)


def _is_worth_showing(name: str, value: Any) -> bool:
    # A lone file repeats its model.
    return name not in _FOR_PROGRAMS and value != [] and not (name == "files" and len(value) == 1)


def _inline(value: Any) -> str:
    if isinstance(value, list):
        joined = ", ".join(map(_inline, value))
        return joined if value and isinstance(value[0], str) else f"[{joined}]"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float):
        return f"{value:.12g}"
    return "none" if value is None else str(value)
