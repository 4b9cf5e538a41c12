from api.call import Call
from meshcue.contract.operations.add_webhook import AddWebhookAnswer, AddWebhookInput
from reviews.webhooks import managing


def handle(call: Call, request: AddWebhookInput) -> AddWebhookAnswer:
    webhook = managing.add(call.caller, request, call.public_origin)
    return AddWebhookAnswer(webhook=managing.describe(webhook), secret=webhook.secret)
