"""Who gets a page. Only a session does: a token opens none."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from reviews.models import Person
from reviews.pages import notices
from reviews.pages.forms import SignInForm
from reviews.people import access, invites, sessions

PersonalView = Callable[Concatenate[HttpRequest, Person, ...], HttpResponse]
View = Callable[..., HttpResponse]


def signed_out(request: HttpRequest, destination: str, status: int = 401, **context: object) -> HttpResponse:
    """On a team server it offers sign-in, which leads on to `destination`."""
    server = {"is_team": access.is_team_server(), "is_laptop": invites.admits_local_person()}
    context = {"form": SignInForm(), "next": destination} | server | context
    return render(request, "reviews/signed_out.html", context, status=status)


def signed_in(view: PersonalView) -> View:
    @never_cache
    @wraps(view)
    def door(request: HttpRequest, **path: object) -> HttpResponse:
        if person := sessions.visitor(request):
            return view(request, person, **path)
        return signed_out(request, request.get_full_path() if request.method == "GET" else "/")

    return door


def no_guests(view: PersonalView) -> View:
    @wraps(view)
    def door(request: HttpRequest, person: Person, /, **path: object) -> HttpResponse:
        if person.is_guest:
            return notices.message(request, 403, "Guests have no settings", "Ask an administrator for an account.")
        return view(request, person, **path)

    return signed_in(door)


def administrators_only(view: PersonalView) -> View:
    @wraps(view)
    def door(request: HttpRequest, person: Person, /, **path: object) -> HttpResponse:
        return view(request, person, **path) if person.is_superuser else notices.for_administrators(request)

    return signed_in(door)
