"""Django's own sessions and passwords, with the two queries that every request of a page makes compiled once."""

from typing import Any

from django.contrib.auth.backends import ModelBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.utils import timezone

from models3d.compiled import Compiled
from reviews.models import Person

_session = Compiled(lambda key, now: Session.objects.filter(pk=key, expire_date__gt=now))
active_person = Compiled(lambda key: Person.objects.filter(pk=key, is_active=True))


def stored_session(key: str | None) -> Session | None:
    return _session.first(key, timezone.now())


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        if not (stored := stored_session(self.session_key)):
            self._session_key = None
        return stored


class Backend(ModelBackend):
    def get_user(self, user_id: Any) -> Person | None:
        return active_person.first(user_id)
