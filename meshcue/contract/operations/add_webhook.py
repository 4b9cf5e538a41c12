from typing import Annotated

from pydantic import Field, StringConstraints

from meshcue.contract.names import Note, ProjectName
from meshcue.contract.operation import ONE_OR_MANY, Input, Operation
from meshcue.contract.webhooks import RecipeName, WebhookAnswer, WebhookEvent

_Line = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=4_000)]


class AddWebhookInput(Input):
    address: _Line
    """The receiver's URL."""
    project: ProjectName | None = None
    """Default: every project."""
    recipe: RecipeName | None = None
    """Sets `events` and `template`, unless they are given."""
    events: Annotated[list[WebhookEvent], ONE_OR_MANY, Field(min_length=1)] | None = None
    """Default: all."""
    header: _Line | None = None
    """A secret header, as `Name: value`."""
    template: Note | None = None
    """The body, as JSON with placeholders such as {{project}} in its strings."""


class AddWebhookAnswer(WebhookAnswer):
    secret: str
    """The key of its signatures. It is shown only now."""


OPERATION = Operation(
    name="add_webhook",
    description="Announce submissions, replies and approvals to an address. Server administrators only.",
    method="POST",
    path="/webhooks",
    input=AddWebhookInput,
    answer=AddWebhookAnswer,
    example={"address": "https://hooks.example.com/meshcue"},
    role="admin",
)
