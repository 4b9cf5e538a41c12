"""Finding words in what has been written and sent."""

import glob
import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db.models import Count, F, Field, Lookup, Min, Q, QuerySet

from meshcue.contract.names import label_of
from meshcue.contract.operations.search import HitKind, SearchHit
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


# Letters with more than two forms.
_ALIKE = ("Σσς", "Iiİı", "ßẞ")
_KINDS = (
    _Kind("mark", Mark.objects.exclude(state=Mark.State.UNSENT), mark="number"),
    _Kind("reply", Reply.objects.filter(retracted=False), "text", "mark__project", mark="mark__number"),
    _Kind("submission", Submission.objects.filter(approval=None), time="sent", submission="number"),
    _Kind("version", Version.objects.all(), "summary", version="name", author="publisher", time="published"),
    _Kind("approval", Approval.objects.all(), project="version__project"),
)


def search(projects: QuerySet[Project] | None, text: str, window: slice) -> tuple[list[SearchHit], int]:
    """A window on the notes that hold every word of `text`, newest first, and how many there are.

    None stands for all projects, which spares a join.
    """
    found: list[tuple[datetime, _Kind, int]] = []
    total = 0
    for kind in _KINDS:
        rows = kind.rows.filter(*(holds(kind.text, word) for word in text.split()))
        if projects is not None:
            rows = rows.filter(**{f"{kind.project}__in": projects})
        newest, count = _newest(rows, kind.time, window.stop)
        found += [(time, kind, key) for time, key in newest]
        total += count
    shown = sorted(found, key=lambda entry: entry[0], reverse=True)[window]
    hits = [hit for kind in _KINDS for hit in _hits(kind, [key for _, of, key in shown if of is kind])]
    return sorted(hits, key=lambda hit: hit.time, reverse=True), total


def _newest(rows: QuerySet[Any], time: str, wanted: int) -> tuple[list[tuple[datetime, int]], int]:
    """The times and keys of at least the `wanted` newest rows, and the count of all, with the table read once.

    Keys rise with time, except where a project was imported.
    """
    rows = rows.order_by("-pk")
    last = list(rows.values_list(time, "pk")[:wanted])
    if len(last) < wanted:
        return last, len(last)
    rest = rows.filter(pk__lt=last[-1][1])
    summary = rest.aggregate(count=Count("*"), straggler=Min("pk", filter=Q((f"{time}__gt", min(last)[0]))))
    if summary["straggler"]:
        stragglers = rest.filter(pk__gte=summary["straggler"])
        last += stragglers.order_by(f"-{time}", "-pk").values_list(time, "pk")[:wanted]
    return last, wanted + summary["count"]


@Field.register_lookup
class _Glob(Lookup):  # type: ignore[type-arg]
    lookup_name = "glob"
    prepare_rhs = False

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, list[Any]]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} GLOB %s", [*parameters, self.rhs]


def holds(field: str, word: str) -> Q:
    return Q(*(_holds(field, spelling) for spelling in _spellings(word)), _connector=Q.OR)


def _spellings(word: str) -> list[str]:
    """Text that is pasted from a Mac has its accents apart from their letters, and in capitals ß is SS."""
    composed, apart = (unicodedata.normalize(form, word) for form in ("NFC", "NFD"))
    return list(dict.fromkeys([word, composed, apart, composed.replace("ß", "SS"), composed.replace("SS", "ß")]))


def _holds(field: str, word: str) -> Q:
    if all(letter.isascii() or letter.lower() == letter.upper() for letter in word):
        return Q((f"{field}__icontains", word))
    if settings.ON_POSTGRES:
        return Q((f"{field}__iregex", re.escape(word)))
    # SQLite's LIKE ignores case in ASCII only, and its regular expressions call Python for each row. GLOB is quick
    # when it starts with a plain character.
    rest = "".join(f"[{''.join(cases)}]" if len(cases) > 1 else glob.escape(*cases) for cases in map(_cases, word[1:]))
    return Q(*((f"{field}__glob", f"*{glob.escape(first)}{rest}*") for first in _cases(word[0])), _connector=Q.OR)


def _cases(letter: str) -> list[str]:
    forms = {letter, letter.lower(), letter.upper(), letter.upper().lower()}
    return sorted({form for form in forms if len(form) == 1}.union(*(alike for alike in _ALIKE if letter in alike)))


def _hits(kind: _Kind, keys: list[int]) -> list[SearchHit]:
    sources = {field: getattr(kind, field) for field in ("text", "version", "author", "time", "mark", "submission")}
    sources |= {"project": f"{kind.project}__slug", "title": f"{kind.project}__title"}
    sources = {field: source for field, source in sources.items() if source}
    hits = []
    for values in kind.rows.filter(pk__in=keys).values_list(*map(F, sources.values())):
        fields = dict(zip(sources, values, strict=True))
        hits.append(SearchHit(kind=kind.name, **fields | ({"mark": label_of(fields["mark"])} if kind.mark else {})))
    return hits
