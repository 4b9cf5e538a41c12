from api.call import Call
from meshcue.contract.operations.webhooks import WebhooksAnswer, WebhooksInput
from reviews.webhooks import managing


def handle(call: Call, request: WebhooksInput) -> WebhooksAnswer:
    return WebhooksAnswer(webhooks=managing.describe_all(request.deliveries))
