"""Pages that only say why there is nothing else to show."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render


def message(request: HttpRequest, status: int, heading: str, text: str) -> HttpResponse:
    return render(request, "reviews/message.html", {"heading": heading, "text": text}, status=status)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return message(request, 404, "Nothing here", "The link is incomplete, or it leads to a project that is not yours.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    return message(request, 403, "That did not go through", "Allow cookies for this site, then open the link again.")


def for_administrators(request: HttpRequest) -> HttpResponse:
    return message(request, 403, "This page is for administrators", "Ask one of them if you need something from it.")
