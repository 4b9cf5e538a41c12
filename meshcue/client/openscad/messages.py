"""OpenSCAD's console output as diagnostics. It exits with 0 on many faults, so these decide what has failed."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import Literal

from meshcue.contract.errors import Diagnostic
from meshcue.contract.limits import NOTE_CHARACTERS
from meshcue.contract.sources import MOST_DIAGNOSTICS

Locate = Callable[[str], tuple[str, bool]]
"""From a file as OpenSCAD names it to its name for people, and whether it is the user's own."""

_START = re.compile(r"(ECHO|TRACE|DEPRECATED|(?:[A-Z]+-)?(?:ERROR|WARNING)): ?(.*)")
_STATISTICS = re.compile(r"Geometries in cache|Current top level object|Can't parse file|Total rendering time")
_PLACE = re.compile(r"(.*),? in file \"?(.+?)\"?, line (\d+)\.?\s*", re.DOTALL)
_UNKNOWN = re.compile(r"Ignoring unknown (?:module|function|variable)")
_UNOPENED = re.compile(
    r"(?:Can't|Could not|Couldn't) (?:open|find|read)|The file .* couldn't be opened|Illegal value in '"
)
_ORDER = ("error", "warning", "echo")


def diagnostics_of(output: str, locate: Locate) -> list[Diagnostic]:
    found: list[Diagnostic] = []
    for kind, text in _records(output):
        if kind == "ECHO":
            found.append(Diagnostic(severity="echo", message=_storable(text)))
            continue
        file, line, is_own = None, None, True
        if place := _PLACE.fullmatch(text):
            text, line = place[1].removesuffix(","), int(place[3])
            file, is_own = locate(place[2])
        if kind != "TRACE":
            is_fault = kind.endswith("ERROR") or _UNOPENED.match(text) or (is_own and _UNKNOWN.match(text))
            severity: Literal["error", "warning"] = "error" if is_fault else "warning"
            found.append(Diagnostic(severity=severity, file=file, line=line, message=_storable(text)))
        elif is_own and file and found and (found[-1].file, found[-1].line) != (file, line):
            # The line to mend is often the caller's.
            found.append(Diagnostic(severity=found[-1].severity, file=file, line=line, message=_storable(text)))
    return found


def abridged(diagnostics: Iterable[Diagnostic]) -> list[Diagnostic]:
    """Errors first, and each fault once."""
    given = list(diagnostics)
    faults = dict.fromkeys(entry for entry in given if entry.severity != "echo")
    echoes = [entry for entry in given if entry.severity == "echo"]
    kept = sorted([*faults, *echoes], key=lambda entry: _ORDER.index(entry.severity))
    if len(kept) <= MOST_DIAGNOSTICS:
        return kept
    rest = Diagnostic(severity="warning", message=f"{len(kept) - MOST_DIAGNOSTICS + 1:,} more messages are left out.")
    return [*kept[: MOST_DIAGNOSTICS - 1], rest]


def _records(output: str) -> Iterator[tuple[str, str]]:
    """A string's line breaks and quotes are printed as they are, so a message may go on for several lines."""
    kind, lines, quotes = "", [""], 0
    for line in output.split("\n"):
        start, in_string = _START.match(line), quotes % 2
        # None of OpenSCAD's own faults ends in a quote, so a stray quote in an echo cannot hide one.
        is_quoted = start and kind == "ECHO" and start[1] != "ECHO" and line.endswith('"')
        if in_string and (is_quoted if start else not _STATISTICS.match(line)):
            lines.append(line)
            quotes += line.count('"')
            continue
        if kind:
            yield kind, "\n".join(lines).rstrip()
        kind, lines, quotes = (start[1], [start[2]], line.count('"')) if start else ("", [], 0)
    if kind:
        yield kind, "\n".join(lines).rstrip()


def _storable(text: str) -> str:
    return text[:NOTE_CHARACTERS].replace("\0", "")
