"""Finding words in what has been written and sent."""

import re
from dataclasses import dataclass
from typing import Any

from django.db.models import F, Q, QuerySet

from meshcue.contract.names import label_of
from meshcue.contract.operations.search import Hit, HitKind
from reviews.models import Approval, Mark, Project, Reply, Submission, Version


@dataclass(frozen=True)
class _Kind:
    """Where one kind of writing keeps each field of a hit."""

    name: HitKind
    rows: QuerySet[Any]
    text: str = "note"
    project: str = "project"
    version: str = "version__name"
    author: str = "author_name"
    time: str = "created"
    mark: str | None = None
    submission: str | None = None


_KINDS = (
    _Kind("mark", Mark.objects.exclude(state=Mark.State.UNSENT), mark="number"),
    _Kind("reply", Reply.objects.filter(unsent=False, retracted=False), "text", "mark__project", mark="mark__number"),
    _Kind("submission", Submission.objects.all(), time="sent", submission="number"),
    _Kind("version", Version.objects.all(), "summary", version="name", author="publisher", time="published"),
    _Kind("approval", Approval.objects.all(), project="version__project"),
)


def search(projects: QuerySet[Project], text: str, window: slice) -> tuple[list[Hit], int]:
    """A window on the notes that hold every word of `text`, newest first, and how many there are."""
    found: list[tuple[Any, _Kind, int]] = []
    for kind in _KINDS:
        holding = (holds(kind.text, word) for word in text.split())
        rows = kind.rows.filter(*holding, **{f"{kind.project}__in": projects}).order_by()
        found += [(time, kind, key) for time, key in rows.values_list(kind.time, "pk")]
    shown = sorted(found, key=lambda entry: entry[0], reverse=True)[window]
    hits = [hit for kind in _KINDS for hit in _hits(kind, [key for _, of, key in shown if of is kind])]
    return sorted(hits, key=lambda hit: hit.time, reverse=True), len(found)


def holds(field: str, word: str) -> Q:
    # SQLite's LIKE ignores case in ASCII only. Its regular expressions do so in every script, but are slower.
    return Q((f"{field}__icontains", word) if word.isascii() else (f"{field}__iregex", re.escape(word)))


def _hits(kind: _Kind, keys: list[int]) -> list[Hit]:
    sources = {field: getattr(kind, field) for field in ("text", "version", "author", "time", "mark", "submission")}
    sources |= {"project": f"{kind.project}__slug", "title": f"{kind.project}__title"}
    sources = {field: source for field, source in sources.items() if source}
    hits = []
    for values in kind.rows.filter(pk__in=keys).values_list(*map(F, sources.values())):
        fields = dict(zip(sources, values, strict=True))
        hits.append(Hit(kind=kind.name, **fields | ({"mark": label_of(fields["mark"])} if kind.mark else {})))
    return hits
