"""The app's shell."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.decorators.http import require_safe

from reviews.models import Person
from reviews.pages import doors, notices
from reviews.people.access import find_project
from reviews.people.callers import Caller


@require_safe
@ensure_csrf_cookie
@doors.signed_in
def page(request: HttpRequest, person: Person, name: str | None = None) -> HttpResponse:
    project = find_project(Caller(person), name) if name else None
    if name and not project:
        return notices.not_found(request)
    return render(request, "reviews/page.html", {"project": project, "csrf_cookie": settings.CSRF_COOKIE_NAME})
