"""A webhook's turn: its oldest pending delivery is tried, under a lease that keeps every other sender away."""

from datetime import datetime, timedelta

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from models3d.writing import writing
from reviews.activity import presence
from reviews.models import Delivery, Webhook
from reviews.webhooks import posting

_LEASE = timedelta(seconds=posting.ANSWER_SECONDS + 10)
_LONGEST_PAUSE_SECONDS = 300
_LONGEST_ASKED_SECONDS = 3600
# These say that the body is at fault, so waiting for ever would only hold back the events after it.
_BAD_BODY = (400, 413, 415, 422)
_MOST_REFUSALS = 3
_LOG_KEPT = timedelta(days=30)


def waiting() -> QuerySet[Webhook]:
    return Webhook.objects.filter(Exists(Delivery.objects.filter(webhook=OuterRef("pk"), state=Delivery.State.PENDING)))


def take(webhook_id: int) -> datetime | None:
    """The lease's end, which also names it; None when the webhook is not due or another sender has it."""
    with writing(f"webhook {webhook_id}"):
        now = timezone.now()
        free = waiting().filter(pk=webhook_id, due__lte=now, leased_until__lte=now)
        return now + _LEASE if free.update(leased_until=now + _LEASE) else None


def release(webhook_id: int, lease: datetime) -> None:
    with writing(f"webhook {webhook_id}"):
        Webhook.objects.filter(pk=webhook_id, leased_until=lease).update(leased_until=timezone.now())


def oldest_pending(webhook_id: int) -> Delivery | None:
    return Delivery.objects.filter(webhook=webhook_id, state=Delivery.State.PENDING).select_related("webhook").first()


def record(delivery: Delivery, outcome: posting.Outcome, lease: datetime) -> None:
    """And gives the lease up. A sender that has lost it records nothing, and the delivery is repeated."""
    webhook, now = delivery.webhook, timezone.now()
    delivery.attempts += 1
    delivery.refusals += outcome.status in _BAD_BODY
    delivery.attempted, delivery.outcome = now, outcome.text
    if outcome.delivered:
        delivery.state = Delivery.State.DELIVERED
    elif delivery.refusals >= _MOST_REFUSALS:
        delivery.state = Delivery.State.FAILED
    failures = 0 if outcome.delivered else webhook.failures + 1
    pause = pause_after(failures, outcome.retry_after) if delivery.state == Delivery.State.PENDING else 0
    with writing(f"webhook {webhook.pk}"):
        held = Webhook.objects.filter(pk=webhook.pk, leased_until=lease)
        if not held.update(failures=failures, due=now + timedelta(seconds=pause), leased_until=now):
            return
        saved = ("attempts", "refusals", "attempted", "outcome", "state")
        Delivery.objects.filter(pk=delivery.pk).update(**{name: getattr(delivery, name) for name in saved})
        if bool(failures) != bool(webhook.failures):
            presence.announce_notifier(webhook.project_id)
        elif delivery.state != Delivery.State.PENDING:
            presence.announce_notifier(delivery.project_id)


def pause_after(failures: int, asked_seconds: int = 0) -> int:
    """Seconds: 1, 2, 4 and so on."""
    doubled = min(1 << min(failures - 1, 20), _LONGEST_PAUSE_SECONDS)
    return max(doubled, min(asked_seconds, _LONGEST_ASKED_SECONDS))


def prune() -> None:
    """Old entries of the log, and deliveries that were written just as their webhook was removed."""
    done = Q(state=Delivery.State.DELIVERED) | Q(project=None)
    orphaned = ~Exists(Webhook.objects.filter(pk=OuterRef("webhook_id")))
    with writing("pruning deliveries"):
        Delivery.objects.filter(done & Q(attempted__lt=timezone.now() - _LOG_KEPT) | orphaned).delete()
