"""The settings page's form. It only gathers: the operation's input and `managing.add` judge the values."""

from typing import get_args

from django import forms

from meshcue.contract.operation import parse
from meshcue.contract.operations.add_webhook import AddWebhookInput
from meshcue.contract.webhooks import WebhookEvent
from reviews.models import Project
from reviews.webhooks import bodies

_NOT_REMEMBERED = {"autocomplete": "off", "spellcheck": "false"}


class WebhookForm(forms.Form):
    address = forms.CharField(widget=forms.TextInput(_NOT_REMEMBERED), help_text="Only its host is shown afterwards.")
    project = forms.ModelChoiceField(
        Project.objects.order_by("slug"), to_field_name="slug", empty_label="Every project", required=False
    )
    recipe = forms.ChoiceField(
        label="Receiver",
        choices=[("", "Any: the standard body"), ("openclaw", "OpenClaw"), ("chat", "Slack or Mattermost")],
        required=False,
    )
    events = forms.MultipleChoiceField(
        choices=[(event, event) for event in get_args(WebhookEvent)],
        widget=forms.CheckboxSelectMultiple,
        required=False,
        help_text="With none chosen: submissions for OpenClaw, and all of them for any other receiver.",
    )
    header = forms.CharField(
        label="Secret header",
        widget=forms.TextInput(_NOT_REMEMBERED),
        required=False,
        help_text="Such as Authorization: Bearer TOKEN. OpenClaw needs it.",
    )
    template = forms.CharField(
        label="Body template",
        widget=forms.Textarea({"rows": 3, **_NOT_REMEMBERED}),
        required=False,
        help_text="JSON, with any of these in its strings: "
        + " ".join(f"{{{{{name}}}}}" for name in bodies.PLACEHOLDERS),
    )

    def as_input(self) -> AddWebhookInput:
        given = {name: value or None for name, value in self.cleaned_data.items()}
        return parse(AddWebhookInput, given | {"project": given["project"] and given["project"].slug})
