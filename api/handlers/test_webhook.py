from api.call import Call
from meshcue.contract.operations.test_webhook import DeliveryAnswer
from meshcue.contract.webhooks import WebhookInput
from reviews.models import Delivery
from reviews.webhooks import managing


def prepare(call: Call, request: WebhookInput) -> Delivery:
    return managing.send_test(managing.find(request.webhook))


def handle(call: Call, request: WebhookInput, delivery: Delivery) -> DeliveryAnswer:
    managing.log_test(delivery)
    return DeliveryAnswer(delivery=managing.describe_delivery(delivery))
