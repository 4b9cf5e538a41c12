"""A report as CSV: one row a mark."""

import codecs
import csv
import re
from datetime import datetime
from typing import BinaryIO

from meshcue.contract.feedback.marks import Mark
from reviews.history.report import wording
from reviews.history.report.document import Entry, Report, Said

Cell = str | float | datetime | None

_COLUMNS = (
    *("mark", "state", "kind", "author", "created_utc", "submission", "note"),
    *("marked_on", "file", "part", "subject", "x", "y", "z", "units"),
    *("version", "fate", "part_now", "subject_now", "x_now", "y_now", "z_now", "units_now"),
    *("requirement", "measured", "verdict", "verified_on", "thread"),
)
# A spreadsheet would run these as a formula, or turn them into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]|(?=\D*\d)[\d.,:/%e+\- ]+$|(?:true|false)$", re.IGNORECASE)
# One that expects the other separator ignores the quotes, and starts a new cell at these.
_FORMULA_WITHIN = re.compile(r"([,;\t\r\n] *)(?==|[+\-@]\S*[(|!])")


def write(report: Report, file: BinaryIO, *, decimal_comma: bool) -> None:
    # Without the byte order mark, Excel reads the file in the system's legacy code page.
    text = codecs.getwriter("utf-8-sig")(file)
    rows = csv.writer(text, delimiter=";" if decimal_comma else ",")
    rows.writerow(_COLUMNS)
    for entry in report.marks:
        cells = _cells(report, entry)
        rows.writerow(_written(cells.get(column), decimal_comma=decimal_comma) for column in _COLUMNS)


def _cells(report: Report, entry: Entry) -> dict[str, Cell]:
    marked, now = entry.as_marked, entry.now
    cells: dict[str, Cell] = {
        "mark": entry.label,
        "state": now.state,
        "kind": now.kind,
        "author": now.author,
        "created_utc": entry.created,
        "submission": entry.submission,
        "note": now.note,
        "marked_on": marked.version,
        "version": now.version,
        "fate": wording.fate(now.carry) if now.carry else None,
        "verified_on": entry.verified_on,
        "thread": "\n".join(map(_line, entry.thread)),
        **_place(report, marked),
    }
    if isinstance(now, Mark):
        cells |= {f"{name}_now": value for name, value in _place(report, now).items()}
    if requirement := now.requirement:
        cells |= {"requirement": wording.asked(requirement), "measured": requirement.value}
        cells["verdict"] = requirement.verdict
    return cells


def _place(report: Report, mark: Mark) -> dict[str, Cell]:
    file = wording.file_of(report, mark)
    named = {"file": file.name, "part": mark.part, "subject": wording.subject(mark, file.units), "units": file.units}
    return {**named, **dict(zip("xyz", mark.point, strict=True))}


def _line(said: Said) -> str:
    return f"{said.author}{f' ({said.state})' if said.state else ''}{f': {said.text}' if said.text else ''}"


def _written(cell: Cell, *, decimal_comma: bool) -> str:
    if cell is None:
        return ""
    if isinstance(cell, datetime):
        return f"{cell:%Y-%m-%d %H:%M:%S}"
    if not isinstance(cell, str):
        return f"{cell:.15g}".replace(".", "," if decimal_comma else ".")
    text = _FORMULA_WITHIN.sub(r"\1'", wording.visible(cell))
    return f"'{text}" if _NOT_TEXT.match(text) else text
