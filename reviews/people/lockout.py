"""What django-axes counts failed sign-ins by."""

from axes.models import AccessAttempt
from django.conf import settings
from django.db.models import Sum
from django.http import HttpRequest
from django.utils import timezone

from reviews.people import addresses

_FAILURES_OF_AN_ADDRESS = 30


def counted_by(request: HttpRequest, credentials: object = None) -> list[list[str]]:
    """By name and address, so that neither a stranger nor a colleague behind the same router locks someone out.

    An address that tries many names is counted as a whole, which puts it past the limit.
    """
    since = timezone.now() - settings.AXES_COOLOFF_TIME
    recent = AccessAttempt.objects.filter(ip_address=addresses.client_of(request), attempt_time__gte=since)
    failures = recent.aggregate(total=Sum("failures_since_start", default=0))["total"]
    return [["ip_address"]] if failures >= _FAILURES_OF_AN_ADDRESS else [["username", "ip_address"]]


def lift(username: str) -> None:
    AccessAttempt.objects.filter(username=username).delete()
