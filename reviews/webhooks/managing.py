"""What a server's administrator does with webhooks. The operations and the settings page share it."""

import re

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from meshcue.contract import webhooks as contract
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.operations.add_webhook import AddWebhookInput
from models3d import database
from models3d.compiled import Compiled
from reviews.activity import presence
from reviews.models import Delivery, Webhook
from reviews.people import access
from reviews.people.callers import Caller
from reviews.webhooks import addresses, bodies, outbox, posting
from reviews.webhooks.recipes import RECIPES, Recipe

_MOST_WEBHOOKS = 100
_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+) *: *([ -~]+)", re.ASCII)
_UNDELIVERED = (Delivery.State.PENDING, Delivery.State.FAILED)
_undelivered = Compiled(
    lambda webhook: (
        Delivery.objects.filter(webhook=webhook, state__in=_UNDELIVERED, project__isnull=False)
        .order_by()
        .values_list("state")
        .annotate(Count("pk"))
    )
)


def find(webhook_id: int) -> Webhook:
    if found := Webhook.objects.filter(pk=webhook_id).first():
        return found
    raise MeshCueError(Code.NOT_FOUND, f"There is no webhook {webhook_id}.", "`webhooks` lists them.")


def add(caller: Caller, request: AddWebhookInput, origin: str) -> Webhook:
    recipe = RECIPES[request.recipe] if request.recipe else Recipe()
    addresses.check(request.address)
    if template := (request.template or "").strip() or recipe.template:
        bodies.check(template)
    if recipe.needs_header and not request.header:
        cause = f"The recipe {request.recipe} needs the receiver's token."
        raise MeshCueError(Code.INVALID_INPUT, cause, f"Give `header` as `{recipe.needs_header}`.")
    if Webhook.objects.count() >= _MOST_WEBHOOKS:
        raise MeshCueError(Code.TOO_MANY, f"A server has at most {_MOST_WEBHOOKS} webhooks.", "Remove one first.")
    header_name, header_value = _header(request.header) if request.header else ("", "")
    webhook = Webhook.objects.create(
        project=access.admit(caller, request.project) if request.project else None,
        url=request.address,
        events=list(dict.fromkeys(request.events or recipe.events)),
        secret=posting.new_secret(),
        header_name=header_name,
        header_value=header_value,
        template=template,
        origin=origin,
        added_by=caller.name,
    )
    presence.announce_notifier(webhook.project_id)
    return webhook


def _header(line: str) -> tuple[str, str]:
    if not (match := _HEADER.fullmatch(line)):
        cause = "`header` is not a name, a colon and a value, in ASCII on one line."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Write it like `Authorization: Bearer TOKEN`.")
    if match[1].lower() in posting.OWN_HEADERS:
        raise MeshCueError(Code.INVALID_INPUT, f"MeshCue sets the header {match[1]} itself.", "Use another name.")
    return match[1], match[2]


def remove(webhook: Webhook) -> None:
    webhook.delete()
    presence.announce_notifier(webhook.project_id)


def retry(webhook: Webhook) -> None:
    _try_now(webhook)
    failed = webhook.deliveries.filter(state=Delivery.State.FAILED, project__isnull=False)
    failed.update(state=Delivery.State.PENDING, refusals=0)


def _try_now(webhook: Webhook) -> None:
    Webhook.objects.filter(pk=webhook.pk).update(due=timezone.now())
    presence.announce_notifier(webhook.project_id)
    transaction.on_commit(outbox.changed.set)


def send_test(webhook: Webhook) -> Delivery:
    """One attempt, past the queue. It can be slow, so it comes before the transaction of `log_test`."""
    facts = bodies.Facts(project=webhook.project.slug if webhook.project else None)
    delivery = outbox.addressed(webhook, "test", timezone.now(), facts, None)
    database.release()
    outcome = posting.post(webhook, delivery)
    delivery.state = Delivery.State.DELIVERED if outcome.delivered else Delivery.State.FAILED
    delivery.attempts, delivery.attempted, delivery.outcome = 1, timezone.now(), outcome.text
    return delivery


def log_test(delivery: Delivery) -> None:
    delivery.save()
    if delivery.state == Delivery.State.DELIVERED:
        _try_now(delivery.webhook)


def describe_all(deliveries: int) -> list[contract.Webhook]:
    return [describe(webhook, deliveries) for webhook in Webhook.objects.select_related("project")]


def describe(webhook: Webhook, deliveries: int = 0) -> contract.Webhook:
    counts = dict(_undelivered(webhook))
    pending, failed = (counts.get(state, 0) for state in _UNDELIVERED)
    latest = webhook.deliveries.select_related("project").defer("body").reverse()[:deliveries]
    return contract.Webhook(
        id=webhook.pk,
        address=webhook.address,
        project=webhook.project.slug if webhook.project else None,
        events=webhook.events,
        header=webhook.header_name or None,
        template=webhook.template or None,
        added_by=webhook.added_by,
        pending=pending,
        failed=failed,
        failing=bool(webhook.failures or failed),
        next_attempt=webhook.due if pending else None,
        deliveries=[describe_delivery(delivery) for delivery in latest],
    )


def describe_delivery(delivery: Delivery) -> contract.Delivery:
    project = delivery.project.slug if delivery.project else None
    named = {"id": delivery.message_id, "project": project, "outcome": delivery.outcome or None}
    return contract.Delivery.model_validate(vars(delivery) | named)
