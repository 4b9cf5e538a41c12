"""The settings page for webhooks."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_POST

from meshcue.contract.errors import MeshCueError
from models3d.writing import writing
from reviews.models import Delivery, Person, Webhook
from reviews.pages.doors import View, administrators_only
from reviews.people import addresses
from reviews.people.callers import Caller
from reviews.webhooks import managing
from reviews.webhooks.forms import WebhookForm

_DELIVERIES_SHOWN = 20


@require_http_methods(["GET", "HEAD", "POST"])
@administrators_only
def page(request: HttpRequest, person: Person) -> HttpResponse:
    form, secret = WebhookForm(request.POST if request.method == "POST" else None), None
    if form.is_valid():
        origin = addresses.public_origin_of(request)
        try:
            with writing():
                secret = managing.add(Caller(person), form.as_input(), origin).secret
            form = WebhookForm()
        except MeshCueError as error:
            form.add_error(None, f"{error} {error.problem.next}")
    context = {"form": form, "secret": secret, "webhooks": managing.describe_all(_DELIVERIES_SHOWN)}
    return render(request, "reviews/webhooks.html", context, status=422 if form.errors else 200)


def _button(act: Callable[[HttpRequest, Webhook], None]) -> View:
    @wraps(act)
    def view(request: HttpRequest, person: Person, /, **path: object) -> HttpResponse:
        act(request, get_object_or_404(Webhook, pk=path["number"]))
        return redirect("webhooks")

    return require_POST(administrators_only(view))


@_button
def test(request: HttpRequest, webhook: Webhook) -> None:
    delivery = managing.send_test(webhook)
    with writing():
        managing.log_test(delivery)
    if delivery.state == Delivery.State.DELIVERED:
        messages.success(request, f"The test reached {webhook.address}: {delivery.outcome}")
    else:
        messages.error(request, f"The test to {webhook.address} failed: {delivery.outcome}")


@_button
def retry(request: HttpRequest, webhook: Webhook) -> None:
    with writing():
        managing.retry(webhook)
    messages.success(request, f"Trying {webhook.address} again now.")


@_button
def remove(request: HttpRequest, webhook: Webhook) -> None:
    with writing():
        managing.remove(webhook)
    messages.success(request, f"Removed the webhook to {webhook.address}.")
