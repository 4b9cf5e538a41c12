"""From a request for a report to its stored file."""

import json
from typing import BinaryIO

from meshcue.contract.operations.report import ReportInput
from models3d.jobs import Running
from reviews.feedback import carrying, tracking
from reviews.history import outgoing
from reviews.history.report import bcf, document, printable, spreadsheet
from reviews.models import Version
from reviews.people.callers import Caller
from reviews.projects.lineage import Lineage

_MEDIA_TYPES = {
    "html": "text/html; charset=utf-8",
    "csv": "text/csv; charset=utf-8",
    "json": "application/json",
    "bcf": "application/octet-stream",
}


def write(caller: Caller, version: Version, request: ReportInput, job: Running) -> tuple[outgoing.Outgoing, int]:
    """The file, and how many marks it holds."""
    tracking.settle(version, job)
    found = carrying.marks_on(version, Lineage.of(version.project))
    if request.state:
        found = found.filter(state__in=request.state)
    checks = document.checks_of(caller, version, job) if request.format in ("html", "json") else None
    report = document.gather(caller, version, found, request.state, checks)
    if request.format == "bcf":
        bcf.require_units(report)

    def fill(file: BinaryIO) -> None:
        if request.format == "json":
            file.write(json.dumps(report.wire(), ensure_ascii=False, indent=1).encode())
        elif request.format == "csv":
            spreadsheet.write(report, file, decimal_comma=request.decimal_comma)
        else:
            writer = bcf.write if request.format == "bcf" else printable.write
            writer(report, version, file, job, pictures=request.pictures)

    name = f"{outgoing.file_stem(version.project.slug, version.name, 'review')}.{request.format}"
    return outgoing.make(name, _MEDIA_TYPES[request.format], fill), len(report.marks)
