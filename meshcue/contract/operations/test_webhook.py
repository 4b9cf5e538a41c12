from meshcue.contract.message import Message
from meshcue.contract.operation import Operation
from meshcue.contract.webhooks import Delivery, WebhookInput


class DeliveryAnswer(Message):
    delivery: Delivery


OPERATION = Operation(
    name="test_webhook",
    description="Send a webhook one test event now, and give the outcome. Server administrators only.",
    method="POST",
    path="/webhooks/{webhook}/tests",
    input=WebhookInput,
    answer=DeliveryAnswer,
    example={"webhook": 1},
    role="admin",
)
