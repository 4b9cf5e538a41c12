"""Each mark's pictures, drawn a few at a time so that memory stays level and an import can get a worker between."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from meshcue.contract.drawing.shots import Overlay, Sight
from meshcue.contract.names import number_of
from models3d import pools
from models3d.jobs import Running
from models3d.tasks import illustrating
from models3d.tasks.illustrating import Drawn, Style, Subject
from reviews.drawing import shots
from reviews.history.report.document import Entry
from reviews.models import Mark, Version

_AT_A_TIME = 20


@dataclass(frozen=True)
class Figure:
    version: Version
    sight: Sight | None
    drawn: Drawn


@dataclass(frozen=True)
class Illustrated:
    entry: Entry
    mark: Mark
    figures: list[Figure]
    """Where it was made and, if that is another version, on the report's."""


def whole(version: Version, style: Style, job: Running) -> Drawn:
    base = shots.base_of(version)
    task = partial(illustrating.draw_whole, base, style)
    return pools.imports.run(task, about=base.files[0].artifact, check=job.check)


def illustrated(
    version: Version, entries: Sequence[Entry], style: Style | None, job: Running, *, close: bool
) -> Iterator[Illustrated]:
    """With no `style`, nothing is drawn. Unless `close`, a mark is seen as its author saw it wherever that is known."""
    base_of = cache(shots.base_of)
    for start in range(0, len(entries), _AT_A_TIME):
        batch = entries[start : start + _AT_A_TIME]
        numbers = [number_of(entry.label) for entry in batch]
        rows = list(version.project.marks.filter(number__in=numbers).select_related("version"))
        if not style:
            yield from (Illustrated(entry, mark, []) for entry, mark in zip(batch, rows, strict=True))
            continue
        job.report(f"Drawing marks ({start:,} of {len(entries):,})")
        sights = {
            (each, sight.label.text): _chosen(sight, close=close)
            for each in {version, *(mark.version for mark in rows)}
            for sight in shots.sights_of(each, [mark for mark in rows if each in (version, mark.version)])
        }
        pairs = [
            (
                Subject(base_of(mark.version), sights[mark.version, mark.label]),
                None if mark.version == version else Subject(base_of(version), sights.get((version, mark.label))),
            )
            for mark in rows
        ]
        task = partial(illustrating.draw_pairs, pairs, style)
        drawn = pools.imports.run(task, about=base_of(version).files[0].artifact, check=job.check)
        for entry, mark, subjects, pictures in zip(batch, rows, pairs, drawn, strict=True):
            sides = zip((mark.version, version), subjects, pictures, strict=True)
            figures = [Figure(each, subject.sight, picture) for each, subject, picture in sides if subject and picture]
            yield Illustrated(entry, mark, figures)


def _chosen(sight: Sight, *, close: bool) -> Sight:
    """A small picture shows a pin best from close by. No other program could explode the model in the same way."""
    view = sight.view
    if view and close:
        needed = view.section or view.hidden or view.explode or sight.overlay != Overlay()
        return sight if needed else sight.model_copy(update={"view": None})
    return sight.model_copy(update={"view": None}) if view and view.explode else sight
