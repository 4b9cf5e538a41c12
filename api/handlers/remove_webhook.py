from api.call import Call
from meshcue.contract.operations.remove_webhook import RemoveWebhookAnswer
from meshcue.contract.webhooks import WebhookInput
from reviews.webhooks import managing


def handle(call: Call, request: WebhookInput) -> RemoveWebhookAnswer:
    managing.remove(managing.find(request.webhook))
    return RemoveWebhookAnswer(removed=request.webhook)
