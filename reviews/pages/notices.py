"""Pages that only say why there is nothing else to show."""

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from meshcue.contract.errors import MeshCueError


def message(request: HttpRequest, status: int, heading: str, text: str) -> HttpResponse:
    return render(request, "reviews/message.html", {"heading": heading, "text": text}, status=status)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return message(request, 404, "Nothing here", "The link is incomplete, or it leads to a project that is not yours.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    if settings.CSRF_COOKIE_NAME in request.COOKIES:
        remedy = "The page was out of date, as after signing in from another tab. Go back, reload it and try again."
    else:
        remedy = "Allow cookies for this site, then open the link again."
    return message(request, 403, "That did not go through", remedy)


def for_administrators(request: HttpRequest) -> HttpResponse:
    return message(request, 403, "This page is for administrators", "Ask one of them if you need something from it.")


def refused(request: HttpRequest, error: MeshCueError) -> HttpResponse:
    return message(request, error.status, str(error).removesuffix("."), error.problem.next)


def locked_out(request: HttpRequest, response: HttpResponse | None = None, credentials: object = None) -> HttpResponse:
    seconds = int(settings.AXES_COOLOFF_TIME.total_seconds())
    text = f"Try again in {seconds // 60} minutes, or ask an administrator for a link to reset your password."
    page = message(request, 429, "Too many failed sign-ins", text)
    page["Retry-After"] = seconds
    return page
