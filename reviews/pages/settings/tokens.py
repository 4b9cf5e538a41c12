"""Agent tokens: making one, with the set-up to paste, and revoking them."""

from datetime import timedelta
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from meshcue.client.apps import APPS
from meshcue.client.connecting import Connection, setup
from reviews.models import Person, Project, Token
from reviews.pages import doors
from reviews.pages.forms import NameField
from reviews.people import access, addresses, tokens
from reviews.people.callers import Caller


class TokenForm(forms.Form):
    name = NameField(help_text="The history shows it beside what the agent does.")
    projects: "forms.ModelMultipleChoiceField[Project]" = forms.ModelMultipleChoiceField(
        None,
        label="Only these projects",
        required=False,
        to_field_name="slug",
        widget=forms.CheckboxSelectMultiple,
        help_text="With none ticked, it reaches every project that you do, now and later, and can start new ones.",
    )
    days = forms.ChoiceField(
        label="Expires",
        choices=[("7", "In 7 days"), ("30", "In 30 days"), ("90", "In 90 days"), ("365", "In a year"), ("0", "Never")],
        initial="90",
    )
    read_only = forms.BooleanField(label="Read-only", required=False)

    def __init__(self, person: Person, *given: Any) -> None:
        super().__init__(*given)
        field: Any = self.fields["projects"]
        field.queryset = access.visible_projects(Caller(person)).order_by("title")
        if not (self.is_bound or field.queryset.exists()):
            del self.fields["projects"]


@require_http_methods(["GET", "HEAD", "POST"])
@doors.no_guests
def page(request: HttpRequest, person: Person) -> HttpResponse:
    form = TokenForm(person, request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _create(request, person, **form.cleaned_data)
    listed = _managed_by(person).filter(revoked=None).select_related("creator", "person").prefetch_related("projects")
    context = {"form": form, "tokens": listed.order_by("-pk"), "now": timezone.now()}
    return render(request, "reviews/tokens.html", context, status=422 if form.errors else 200)


def _create(
    request: HttpRequest, person: Person, name: str, projects: QuerySet[Project], days: str, read_only: bool
) -> HttpResponse:
    """The secret is in this answer alone. After a redirect it would have to wait somewhere."""
    secret = tokens.create(
        name,
        creator=person,
        role="viewer" if read_only else "reviewer",
        projects=list(projects) or None,
        expires=timezone.now() + timedelta(days=int(days)) if int(days) else None,
    )
    # A laptop's address on the network changes, so its agents stay on the one that this browser uses.
    url = addresses.public_origin_of(request) if person.has_account else addresses.origin_of(request)
    windows = "Windows" in request.headers.get("User-Agent", "")
    setups = [setup(app, Connection(url, secret), windows=windows) for app in APPS.values()]
    environment = f"MESHCUE_URL={url}\nMESHCUE_TOKEN={secret}"
    context = {"name": name, "secret": secret, "setups": setups, "environment": environment}
    return render(request, "reviews/new_token.html", context, status=201)


@require_POST
@doors.no_guests
def revoke(request: HttpRequest, person: Person, number: int) -> HttpResponse:
    token = get_object_or_404(_managed_by(person), pk=number)
    tokens.revoke(token)
    messages.success(request, f"The token {token} is revoked.")
    return redirect("/settings/tokens")


def _managed_by(person: Person) -> QuerySet[Token]:
    # The local token is the data folder's own: without it, `meshcue stop` would not work.
    made = Token.objects.filter(is_local=False)
    return made if person.is_superuser else made.filter(creator=person)
