"""Ready-made events and bodies for well-known receivers."""

import json
from dataclasses import dataclass
from typing import get_args

from meshcue.contract.webhooks import RecipeName, WebhookEvent


@dataclass(frozen=True)
class Recipe:
    events: tuple[WebhookEvent, ...] = get_args(WebhookEvent)
    template: str = ""
    needs_header: str = ""


_WAKE = "MeshCue: {{text}} Call MeshCue's `read` for that project."

RECIPES: dict[RecipeName, Recipe] = {
    # Replies and decisions reach an agent as submissions, so any other event would wake it twice.
    "openclaw": Recipe(("submission.sent",), json.dumps({"text": _WAKE, "mode": "now"}), "Authorization: Bearer TOKEN"),
    "chat": Recipe(template=json.dumps({"text": "{{text}} {{url}}"})),
}
