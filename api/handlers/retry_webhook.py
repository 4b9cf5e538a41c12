from api.call import Call
from meshcue.contract.webhooks import WebhookAnswer, WebhookInput
from reviews.webhooks import managing


def handle(call: Call, request: WebhookInput) -> WebhookAnswer:
    managing.retry(managing.find(request.webhook))
    return WebhookAnswer(webhook=managing.describe(managing.find(request.webhook)))
