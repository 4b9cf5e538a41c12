"""Signing in with a password, and out. The history at /admin/ has no door of its own."""

import threading

from django.contrib.auth import authenticate
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from reviews.models import Person
from reviews.pages import doors, notices
from reviews.pages.forms import SignInForm
from reviews.people import sessions

# A failure is counted only after its slow hash, so guesses sent all at once would all get past the limit.
_one_guess = threading.Lock()


def destination_of(request: HttpRequest) -> str:
    """The page that was asked for, if it is one of ours."""
    asked = request.POST.get("next") or request.GET.get("next", "")
    return asked if asked.startswith("/") and url_has_allowed_host_and_scheme(asked, None) else "/"


def holder_of(request: HttpRequest, username: str, password: str) -> Person | None:
    """Every check of a password goes through here, and so counts towards the limit."""
    with _one_guess:
        person = authenticate(request, username=username, password=password)
    return person if isinstance(person, Person) and person.has_account else None


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@sensitive_post_parameters()
def sign_in(request: HttpRequest) -> HttpResponse:
    destination = destination_of(request)
    if request.method != "POST":
        visitor = sessions.visitor(request)
        if visitor and not visitor.is_guest:
            return HttpResponseRedirect(destination)
        return doors.signed_out(request, destination, 200)
    form = SignInForm(request.POST)
    if form.is_valid():
        if person := holder_of(request, **form.cleaned_data):
            sessions.start(request, person)
            return HttpResponseRedirect(destination)
        form.add_error(None, "The user name or the password is wrong.")
    return doors.signed_out(request, destination, form=form)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    sessions.end(request)
    return HttpResponseRedirect("/")


@require_safe
@never_cache
def history_door(request: HttpRequest) -> HttpResponse:
    """Django's admin sends here whomever it refuses."""
    visitor = sessions.visitor(request)
    if not visitor:
        return doors.signed_out(request, destination_of(request) if "next" in request.GET else "/admin/")
    return HttpResponseRedirect("/admin/") if visitor.is_superuser else notices.for_administrators(request)
