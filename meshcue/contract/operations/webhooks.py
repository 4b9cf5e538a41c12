from typing import Annotated

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.operation import Input, Operation
from meshcue.contract.webhooks import Webhook


class WebhooksInput(Input):
    deliveries: Annotated[int, Field(ge=0, le=1_000)] = 10
    """How many of each one's latest deliveries to give."""


class WebhooksAnswer(Message):
    webhooks: list[Webhook]


OPERATION = Operation(
    name="webhooks",
    description="List the webhooks, with their delivery logs. Server administrators only.",
    method="GET",
    path="/webhooks",
    input=WebhooksInput,
    answer=WebhooksAnswer,
    role="admin",
    read_only=True,
    records_only=True,
)
