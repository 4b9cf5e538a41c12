"""The links, pictures and counts that the history's tables hold."""

from collections.abc import Callable
from typing import Any
from urllib.parse import quote, urlencode

from django.contrib import admin
from django.db.models import F, Func, IntegerField, OuterRef, QuerySet, Subquery
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator

from meshcue.contract.operation import API_ROOT
from reviews.models import Project, Version

NOTHING = "-"
_EXCERPT_CHARACTERS = 160


def workbench(project: Project, **spot: str | int | None) -> str:
    """`spot` may name a version, and a mark or a submission."""
    query = urlencode({name: value for name, value in spot.items() if value})
    return format_html('<a class="open" href="{}{}">Open</a>', project.get_absolute_url(), query and f"?{query}")


def thumbnail(project: Project, version: Version | None) -> str:
    if not version:
        return ""
    address = f"{API_ROOT}/projects/{quote(project.slug, safe='')}/thumbnail?{urlencode({'version': version.name})}"
    return format_html('<img class="thumbnail" src="{}" loading="lazy" alt="">', address)


def listing(model: str, text: object, project: Project, **narrowed: str) -> str:
    """A link to a list of this project's rows."""
    address = reverse(f"admin:reviews_{model}_changelist")
    return format_html('<a href="{}?{}">{}</a>', address, urlencode({"in": project.slug, **narrowed}), text)


def badge(state: str) -> str:
    return state and format_html('<span class="badge {}">{}</span>', state, state.replace("_", " "))


def count(rows: QuerySet[Any], outer: str, **conditions: object) -> Subquery:
    """As a subquery it is worked out for the rows of one page. A join would count for the whole table first."""
    own = rows.filter(**{outer: OuterRef("pk")}, **conditions).order_by()
    return Subquery(own.values(total=Func(F("pk"), function="COUNT", output_field=IntegerField())))


def column(field: str, heading: str, show: Callable[[Any], object] = str) -> Any:
    """One field, to sort by, in a form and under a heading of our choosing."""

    @admin.display(description=heading, ordering=field)
    def cell(self: object, row: Any) -> object:
        value = getattr(row, field)
        return NOTHING if value in (None, "", []) else show(value)

    return cell


def time(field: str, heading: str = "Time") -> Any:
    return column(field, f"{heading} (UTC)", lambda value: format_html("<time>{}</time>", f"{value:%Y-%m-%d %H:%M}"))


def flag(field: str, heading: str) -> Any:
    return column(field, heading, lambda value: "yes" if value else "no")


def excerpt(field: str, heading: str) -> Any:
    return column(field, heading, lambda text: Truncator(text).chars(_EXCERPT_CHARACTERS))
