"""Keeping a tool's answer under the size at which MCP clients cut it."""

import json
from collections.abc import Iterator
from functools import reduce
from operator import getitem
from typing import Any

from meshcue.client.transport import Json
from meshcue.contract import catalogue

# About 8,000 tokens: JSON that is mostly numbers takes a token for every 2.5 bytes or so.
MOST_BYTES = 20_000


def as_text(answer: Json) -> str:
    return json.dumps(answer, ensure_ascii=False, separators=(",", ":")).encode(errors="replace").decode()


def list_at(answer: Json, path: str) -> list[Any]:
    """The list itself, at a path such as `submission.marks`."""
    *holders, name = path.split(".")
    found: list[Any] = reduce(getitem, holders, answer).get(name, [])
    return found


def shorten(name: str, arguments: Json, answer: Json) -> None:
    """A paged answer ends its page earlier. Any other loses the end of its longest lists and texts, and says so."""
    paged = catalogue.operation(name).paged if name in catalogue.NAMES and not answer.keys() & {"job", "error"} else ()
    lists = [list_at(answer, path) for path in paged]
    while (excess := _excess(answer)) > 1 and (length := max(map(len, lists), default=0)) > 1:
        kept = max(min(int(length / excess), length - 1), 1)
        left_out = answer.get("more", {}).get("left_out", 0) + length - kept
        offset = int(arguments.get("offset") or 0) + kept
        answer["more"] = _pins(answer) | answer.get("more", {}) | {"left_out": left_out, "offset": offset}
        for entries in lists:
            del entries[kept:]
    while _excess(answer) > 1 and (cuttable := list(_cuttable(answer, ""))):
        path, holder, key = max(cuttable, key=lambda found: _own_size(found[1][found[2]]))
        value = holder[key]
        holder[key] = value[: len(value) // 2]
        cut = answer.setdefault("cut", {"next": "Ask for less at a time, or use the `meshcue` command for all of it."})
        cut[path] = f"{len(holder[key])} of {cut.get(path, str(len(value))).split()[-1]}"


def _excess(answer: Json) -> float:
    return len(as_text(answer).encode()) / MOST_BYTES


def _pins(answer: Json) -> Json:
    if isinstance(answer.get("submission"), dict):
        return {"submission": answer["submission"]["id"]}
    return {"version": answer["version"]} if isinstance(answer.get("version"), str) else {}


def _own_size(value: list[Any] | str) -> int:
    """What halving it would save."""
    return len(json.dumps(value[len(value) // 2 :]))


def _cuttable(holder: Any, path: str) -> Iterator[tuple[str, Any, Any]]:
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if (isinstance(value, list) and len(value) > 3) or (isinstance(value, str) and len(value) > 4_000):
            yield f"{path}{key}", holder, key
        if isinstance(value, dict | list):
            yield from _cuttable(value, f"{path}{key}.")
