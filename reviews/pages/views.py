"""The pages that Django serves: the app's shell, and the way in."""

from django.conf import settings
from django.contrib.auth import login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_http_methods, require_safe
from pydantic import TypeAdapter, ValidationError

from meshcue.contract import limits
from meshcue.contract.names import Name
from reviews.models import Invite, Person
from reviews.people import invites, sessions
from reviews.people.access import find_project
from reviews.people.callers import Caller


@require_safe
@never_cache
@ensure_csrf_cookie
def page(request: HttpRequest, name: str | None = None) -> HttpResponse:
    person = sessions.visitor(request)
    if not person:
        return render(request, "reviews/signed_out.html", status=401)
    project = find_project(Caller(person), name) if name else None
    if name and not project:
        return not_found(request)
    return render(request, "reviews/page.html", {"project": project, "csrf_cookie": settings.CSRF_COOKIE_NAME})


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only pressing Continue spends an invite: chat programs and mail scanners fetch every link that they see."""
    invite = invites.find(secret)
    if not invite:
        return not_found(request)
    visitor = sessions.visitor(request)
    destination = invite.project.get_absolute_url() if invite.project else "/"
    if visitor and _is_admitted(visitor, invite):
        return redirect(destination)
    if invite.kind == Invite.Kind.LOCAL and not sessions.is_on_this_computer(request):
        return _message(request, 403, "This link works only on the server's computer", "Ask for an invite link.")
    name, fault = request.POST.get("name", invites.suggested_name(invite, visitor)), ""
    if request.method == "POST":
        try:
            person = invites.redeem(invite, TypeAdapter(Name).validate_python(name), visitor)
        except ValidationError:
            person, fault = None, f"Enter a name of up to {limits.NAME_CHARACTERS} characters."
        if person:
            login(request, person)
            return redirect(destination)
    if not invites.is_open(invite):
        return render(request, "reviews/signed_out.html", {"spent": True}, status=410)
    context = {"invite": invite, "name": name, "fault": fault}
    return render(request, "reviews/join.html", context, status=422 if fault else 200)


def _is_admitted(visitor: Person, invite: Invite) -> bool:
    if invite.kind == Invite.Kind.LOCAL and visitor.is_local:
        return True
    return bool(not invites.is_open(invite) and invite.project and find_project(Caller(visitor), invite.project.slug))


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return _message(request, 404, "Nothing here", "The link is incomplete, or it leads to a project that is not yours.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _message(request, 403, "That did not go through", "Allow cookies for this site, then open the link again.")


def _message(request: HttpRequest, status: int, heading: str, text: str) -> HttpResponse:
    return render(request, "reviews/message.html", {"heading": heading, "text": text}, status=status)
