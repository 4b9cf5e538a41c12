"""Rows that are no part of any history, and how long each kind is of use."""

from datetime import datetime, timedelta
from typing import Any

from axes.models import AccessAttempt
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from models3d.models import Job, Upload
from models3d.writing import writing
from reviews.models import Invite, Presence, Receipt, Watcher

_DAY = timedelta(days=1)
# A spent link still leads its person to the project.
_INVITES_KEPT = timedelta(days=90)
_BATCH = 500


def expired(uploaded_before: datetime) -> dict[str, QuerySet[Any]]:
    """The sender of webhooks clears its own log."""
    now = timezone.now()
    return {
        "uploads": Upload.objects.filter(created__lt=uploaded_before),
        # The answers in these two can hold invite links, so they go soon.
        "jobs": Job.objects.filter(ended__lt=now - _DAY),
        "receipts": Receipt.objects.filter(created__lt=now - _DAY),
        "invites": Invite.objects.filter(expires__lt=now - _INVITES_KEPT),
        "sessions": Session.objects.filter(expire_date__lt=now),
        "failed_sign_ins": AccessAttempt.objects.filter(attempt_time__lt=now - _DAY),
        "presences": Presence.objects.filter(expires__lt=now - _DAY),
        "watchers": Watcher.objects.filter(expires__lt=now - _DAY),
    }


def delete(rows: QuerySet[Any]) -> int:
    """A few at a time, so that nobody's change waits long. A row that is renewed meanwhile stays."""
    count = 0
    while batch := list(rows.values_list("pk", flat=True)[:_BATCH]):
        # Alone, so that a change which has read one of them has committed by now.
        with writing():
            count += rows.filter(pk__in=batch).delete()[0]
    return count
