"""Deliveries are written in the transaction of their event, so both exist or neither does."""

import secrets
import threading
from dataclasses import replace
from datetime import datetime

from django.db import transaction
from django.db.models import Q, QuerySet

from meshcue.contract.presence import Announcing
from meshcue.contract.webhooks import WebhookEvent
from reviews.models import Delivery, Event, Project, Webhook
from reviews.people.callers import Caller
from reviews.webhooks import bodies

changed = threading.Event()
"""Wakes this process's sender."""

_ANNOUNCED: dict[str, WebhookEvent] = {
    "submitted": "submission.sent",
    "replied": "reply.posted",
    "approved": "version.approved",
    "changes_requested": "version.changes_requested",
}


def covering(project: Project) -> QuerySet[Webhook]:
    return Webhook.objects.filter(Q(project=None) | Q(project=project))


def enqueue(event: Event, caller: Caller | None) -> None:
    kind, project, details = _ANNOUNCED.get(event.kind), event.project, event.details
    # A retraction is an event of the same kind as a reply, and names none.
    if not kind or (kind == "reply.posted" and "reply" not in details):
        return
    if not (webhooks := [webhook for webhook in covering(project) if kind in webhook.events]):
        return
    facts = bodies.Facts(
        project=project.slug,
        event=event.number,
        version=bodies.as_id(details["version"]),
        version_number=project.versions.get(name=details["version"]).number,
        by="server" if not caller else "person" if caller.person else "agent",
        **{name: details.get(name) for name in ("submission", "mark", "reply", "approval", "counts")},
    )
    Delivery.objects.bulk_create(addressed(webhook, kind, event.created, facts, project) for webhook in webhooks)
    transaction.on_commit(changed.set)


def addressed(webhook: Webhook, kind: str, moment: datetime, facts: bodies.Facts, project: Project | None) -> Delivery:
    """Not yet saved."""
    linked = replace(facts, url=webhook.origin + (project.get_absolute_url() if project else "/"))
    body = bodies.render(webhook.template, kind, moment, linked)
    return Delivery(webhook=webhook, project=project, message_id=f"msg_{secrets.token_hex(16)}", event=kind, body=body)


def summary(project: Project) -> Announcing | None:
    """Any member may see this, so it tells nothing of addresses."""
    if not (webhooks := list(covering(project).only("events", "failures"))):
        return None
    own = Delivery.objects.filter(webhook__in=webhooks, project=project)
    delivered = [
        own.filter(webhook=webhook, state=Delivery.State.DELIVERED).values_list("attempted", flat=True).last()
        for webhook in webhooks
    ]
    return Announcing(
        configured=len(webhooks),
        submissions=any("submission.sent" in webhook.events for webhook in webhooks),
        pending=own.filter(state=Delivery.State.PENDING).count(),
        failing=any(webhook.failures for webhook in webhooks) or own.filter(state=Delivery.State.FAILED).exists(),
        last_delivered=max(filter(None, delivered), default=None),
    )
