"""Webhooks and their deliveries, as an administrator sees them."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.operation import Input

WebhookEvent = Literal["submission.sent", "reply.posted", "version.approved", "version.changes_requested"]
RecipeName = Literal["openclaw", "chat"]


class WebhookInput(Input):
    webhook: Annotated[int, Field(ge=1, lt=2**31)]
    """Its id."""


class Delivery(Message):
    id: str
    """The `webhook-id` header, the same in every attempt."""
    event: str
    project: str | None = None
    state: Literal["pending", "delivered", "failed"]
    created: datetime
    attempts: int
    attempted: datetime | None = None
    outcome: str | None = None
    """Of the latest attempt."""


class Webhook(Message):
    id: int
    address: str
    """Without its path and query, which can hold a secret."""
    project: str | None = None
    """Left out for every project."""
    events: list[WebhookEvent]
    header: str | None = None
    """The secret header's name."""
    template: str | None = None
    added_by: str
    pending: int
    failed: int
    failing: bool
    next_attempt: datetime | None = None
    deliveries: list[Delivery]
    """The latest first."""


class WebhookAnswer(Message):
    webhook: Webhook
