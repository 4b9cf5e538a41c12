from meshcue.contract.message import Message
from meshcue.contract.operation import Operation
from meshcue.contract.webhooks import WebhookInput


class RemoveWebhookAnswer(Message):
    removed: int


OPERATION = Operation(
    name="remove_webhook",
    description="Remove a webhook, with its log and whatever it has not delivered. Server administrators only.",
    method="DELETE",
    path="/webhooks/{webhook}",
    input=WebhookInput,
    answer=RemoveWebhookAnswer,
    example={"webhook": 1},
    role="admin",
    destructive=True,
)
