"""The person behind a browser's request, and how their sessions start and end."""

import ipaddress
import time

from django.conf import settings
from django.contrib import auth
from django.contrib.sessions.models import Session
from django.http import HttpRequest
from django.http.request import split_domain_port

from models3d import room
from models3d.writing import writing
from reviews.models import Invite, Person
from reviews.people import access
from reviews.people.callers import Caller


def visitor(request: HttpRequest) -> Person | None:
    if not isinstance(request.user, Person):
        return None
    # A changed session is saved with a new expiry. Once a minute is enough, and spares a synced write a request.
    minute = int(time.time() // 60)
    if request.session.get("used") != minute:
        request.session["used"] = minute
        # Saved here first, because on a full disk the middleware would fail the request.
        request.session.modified = False
        with room.unless_full():
            request.session.save()
            request.session.modified = True
    return request.user


def start(request: HttpRequest, person: Person) -> None:
    replaces_one = request.user.is_authenticated
    auth.login(request, person, backend=settings.AUTHENTICATION_BACKENDS[-1])
    if replaces_one:
        access.announce_change()


def end(request: HttpRequest) -> None:
    with writing():
        if isinstance(request.user, Person):
            _drop_device_links(request.user)
        auth.logout(request)
        access.announce_change()


def end_all(person: Person, *, but: str | None = None) -> None:
    """Django would end each at its next request after a new password, but an open socket makes no request."""
    stored = Session.objects.exclude(pk=but or "").iterator()
    theirs = [session.pk for session in stored if session.get_decoded().get(auth.SESSION_KEY) == str(person.pk)]
    with writing():
        Session.objects.filter(pk__in=theirs).delete()
        _drop_device_links(person)
        access.announce_change()


def _drop_device_links(person: Person) -> None:
    """Each is a session that has not started yet."""
    Invite.objects.filter(kind=Invite.Kind.DEVICE, maker_reference=Caller(person).reference, used_by=None).delete()


def is_on_this_computer(request: HttpRequest) -> bool:
    """A proxy also connects from loopback, but it passes on another host name or says whom it forwards for."""
    return (
        ipaddress.ip_address(request.META["REMOTE_ADDR"]).is_loopback
        and split_domain_port(request.get_host())[0] in settings.LOOPBACK_HOSTS
        and not any(header in request.headers for header in ("Forwarded", "X-Forwarded-For", "X-Real-IP"))
    )
