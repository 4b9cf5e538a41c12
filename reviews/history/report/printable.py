"""A report as one HTML file that needs nothing else."""

import base64
from collections import Counter
from typing import Any, BinaryIO

from django.template.loader import render_to_string

from meshcue.contract.feedback.marks import Mark
from models3d import store
from models3d.jobs import Running
from models3d.tasks.illustrating import Style
from reviews.feedback import tracking
from reviews.feedback.attachments import Attachment
from reviews.history.report import illustrations, wording
from reviews.history.report.document import Entry, Report
from reviews.models import Version

_STYLE = Style((560, 420))


def write(report: Report, version: Version, file: BinaryIO, job: Running, *, pictures: bool) -> None:
    def add(template: str, **context: Any) -> None:
        page = render_to_string(f"history/{template}.html", {"report": report, **context})
        file.write(wording.visible(page).encode())

    live = [entry.now for entry in report.marks if entry.now.state in tracking.LIVE]
    binding = [mark.requirement for mark in live if mark.requirement and not mark.requirement.proposed]
    add(
        "opening",
        shown=next(each for each in report.versions if each.name == report.version),
        cover=_address(illustrations.whole(version, _STYLE, job).image) if pictures else None,
        states=Counter(entry.now.state for entry in report.marks).most_common(),
        glance=[(entry, entry.now.carry and wording.outcome(entry.now.carry)) for entry in report.marks],
        requirements=len(binding),
        met=sum(need.verdict == "pass" for need in binding),
        findings=[
            result
            for result in (report.checks.results if report.checks else ())
            if result.status in ("fail", "warn") or result.unfinished
        ],
    )
    for shown in illustrations.illustrated(version, report.marks, _STYLE if pictures else None, job, close=True):
        attached = Attachment.model_validate(shown.mark.attachment) if pictures and shown.mark.attachment else None
        add(
            "mark",
            figures=[(figure.version.name, _address(figure.drawn.image)) for figure in shown.figures],
            reference=attached and _address(store.path(attached.key).read_bytes(), attached.media_type),
            **_facts(report, shown.entry),
        )
    add("closing")


def _facts(report: Report, entry: Entry) -> dict[str, Any]:
    sides = [entry.as_marked] if entry.now.version == entry.as_marked.version else [entry.as_marked, entry.now]
    places = []
    for side in sides:
        if isinstance(side, Mark):
            units = wording.file_of(report, side).units
            places.append((side, wording.subject(side, units), wording.position(side, units)))
    requirement = entry.now.requirement
    return {
        "entry": entry,
        "mark": entry.now,
        "places": places,
        "fates": [(fate.version, wording.fate(fate)) for fate in entry.fates],
        "asked": requirement and wording.asked(requirement),
        "measured": requirement and wording.measured(requirement),
    }


def _address(image: bytes, media_type: str = "image/jpeg") -> str:
    return f"data:{media_type};base64,{base64.b64encode(image).decode()}"
