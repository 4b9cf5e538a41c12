"""What all lists of the history share."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any, ClassVar

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.core.exceptions import ValidationError
from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.urls import URLPattern

from meshcue.contract.names import slug
from reviews.feedback.searching import holds
from reviews.models import Project, Version

if TYPE_CHECKING:
    ModelAdmin = admin.ModelAdmin[Any]
else:
    ModelAdmin = admin.ModelAdmin


_MOST_WORDS = 12
_LABELS = {"in": "Project", "on": "Version", "by": "Person", "from": "From", "to": "To"}


@dataclass(frozen=True)
class Choice:
    """A filter by a closed set. Django's own would scan the table for its values, or offer `unsent`."""

    field: str
    options: Mapping[str, str]
    label: str = ""


def one_of(field: str, values: Sequence[str], label: str = "") -> Choice:
    return Choice(field, {value: value.replace("_", " ").capitalize() for value in values}, label)


def yes_or_no(field: str, label: str = "") -> Choice:
    return Choice(field, {"1": "Yes", "0": "No"}, label)


class Narrowing(admin.ListFilter):
    """All of a list's filters, as one form. Projects and people are typed, since there may be thousands."""

    title = "everything"

    def __init__(self, request: HttpRequest, params: dict[str, Any], model: Any, model_admin: "HistoryAdmin") -> None:
        super().__init__(request, params, model, model_admin)
        self.fields = model_admin.filtered_fields()
        self.given = {name: params.pop(name, [""])[-1].strip() for name in self.fields}

    def has_output(self) -> bool:
        return True

    def expected_parameters(self) -> list[str | None]:
        return [*self.fields]

    def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
        try:
            return queryset.filter(*(self._condition(name, value) for name, value in self.given.items() if value))
        except (ValueError, ValidationError) as error:
            raise IncorrectLookupParameters(error) from error

    def _condition(self, name: str, value: str) -> Q:
        field = self.fields[name]
        if "\0" in value:
            raise ValueError(value)
        if name == "in":
            named = list(Project.objects.named(value)) if slug(value) else []
            return Q((f"{field}__in", named or Project.objects.filter(holds("title", value))))
        if name == "by":
            return holds(field, value)
        if name in ("from", "to"):
            edge, lookup = (time.min, "gte") if name == "from" else (time.max, "lte")
            return Q((f"{field}__{lookup}", datetime.combine(date.fromisoformat(value), edge, UTC)))
        return Q((f"{field}__name" if name == "on" else field, value))


class HistoryAdmin(ModelAdmin):
    """Read-only: a change made here would skip the rules and the event that every change must have.

    A record shows its `fields` only, so a field that is added to a model stays hidden until it is named.
    """

    heading = ""
    project_field = version_field = person_field = time_field = ""
    filters: tuple[Choice, ...] = ()

    actions = None
    ordering: ClassVar[Any] = ("-id",)
    view_on_site = False
    list_filter = (Narrowing,)
    list_per_page = 50
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "history/admin/list.html"
    change_form_template = "history/admin/record.html"

    def filtered_fields(self) -> dict[str, str]:
        """By the name of the parameter in the address."""
        typed = self.project_field, self.version_field, self.person_field, self.time_field, self.time_field
        fields = {name: field for name, field in zip(_LABELS, typed, strict=True) if field}
        return fields | {choice.field: choice.field for choice in self.filters}

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        """Each word must be somewhere, as in the page's search."""
        return queryset.filter(*map(self.holding, search_term.split()[:_MOST_WORDS])), False

    def holding(self, word: str) -> Q:
        found = Q(*(holds(field, word) for field in self.search_fields), _connector=Q.OR)
        if self.version_field:
            # By subqueries, so that each name is read once and not once a row.
            found |= Q((f"{self.version_field}__in", Version.objects.filter(holds("name", word))))
            found |= Q((f"{self.project_field}__in", Project.objects.filter(holds("title", word))))
        return found

    def get_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.fields or self.list_display

    def get_readonly_fields(self, request: HttpRequest, obj: Any = None) -> Any:
        return self.get_fields(request, obj)

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        """Django would take any field, so `?digest__startswith=` could spell out what is not shown."""
        return lookup in self.filtered_fields()

    def to_field_allowed(self, request: HttpRequest, to_field: str) -> bool:
        return False

    def get_urls(self) -> list[URLPattern]:
        return [route for route in super().get_urls() if str(route.name).endswith(("_changelist", "_change"))]

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> Any:
        title = self.heading or str(self.opts.verbose_name_plural).capitalize()
        inputs = [
            (name, label, "date" if name in ("from", "to") else "text", request.GET.get(name, ""))
            for name, label in _LABELS.items()
            if name in self.filtered_fields()
        ]
        choices = [
            (each.field, each.label or each.field, each.options.items(), request.GET.get(each.field))
            for each in self.filters
        ]
        return super().changelist_view(request, {"title": title, "inputs": inputs, "choices": choices})

    def render_change_form(self, request: HttpRequest, context: dict[str, Any], *args: Any, **options: Any) -> Any:
        record = options["obj"]
        context |= {"title": self.title_of(record), "subtitle": None, **self.more_about(record)}
        return super().render_change_form(request, context, *args, **options)

    def title_of(self, record: Any) -> str:
        return str(record)

    def more_about(self, record: Any) -> dict[str, Any]:
        """What its page shows besides its fields: `thread`, `fates`, `marks` or `files`."""
        return {}

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False
