from meshcue.contract.operation import Operation
from meshcue.contract.webhooks import WebhookAnswer, WebhookInput

OPERATION = Operation(
    name="retry_webhook",
    description="Try a webhook's pending and failed deliveries again now. Server administrators only.",
    method="POST",
    path="/webhooks/{webhook}/retries",
    input=WebhookInput,
    answer=WebhookAnswer,
    example={"webhook": 1},
    role="admin",
)
