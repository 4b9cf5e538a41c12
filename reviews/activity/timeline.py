"""A project's events, told in words."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import QuerySet

from meshcue.contract.operations.timeline import Moment
from reviews.models import Event, Project

_SENTENCES = {
    "published": "published {version}",
    "activated": "showed {version}",
    "declared": "declared the units or up axis of {version}",
    "retained": "changed how many versions are shown",
    "marked": "marked {mark} on {version}",
    "submitted": "sent submission {submission} on {version}",
    "read": "read submission {submission}",
    "echoed": "echoed submission {submission}",
    "replied": "replied to {mark}",
    "checked": "ran the checks on {version}",
    "gated": "changed the checks",
    "finished": "finished the review",
    "joined": "joined, invited by {invited_by}",
    "resumed": "took over the project",
    "invited": "made an invite link",
    "role_changed": "gave {person} the role {role}",
    "removed": "removed {person}",
    "approved": "approved {version}",
    "changes_requested": "requested changes to {version}",
    "imported": "imported the project",
}
_VERBS = {"open": "reopened", "withdrawn": "withdrew"}
"""For the states whose name is not the verb."""
_EDITS = {
    ("archived", True): "archived the project",
    ("archived", False): "restored the project",
    ("guests_see_source", True): "let guests see the source",
    ("guests_see_source", False): "hid the source from guests",
}


def of(project: Project) -> QuerySet[Event]:
    told = project.events.filter(private_to="", kind__in=[*_SENTENCES, "edited"]).order_by("-number")
    # A decision reaches the agent as a submission, but is one moment.
    decisions = list(project.submissions.filter(approval__isnull=False).values_list("number", flat=True))
    return told.exclude(kind="submitted", details__submission__in=decisions) if decisions else told


def tell(project: Project, events: Sequence[Event]) -> list[Moment]:
    versions = project.versions.filter(name__in={event.details.get("version", "") for event in events})
    submissions = project.submissions.filter(number__in={event.details.get("submission", 0) for event in events})
    summaries, notes = dict(versions.values_list("name", "summary")), dict(submissions.values_list("number", "note"))

    def quote(event: Event) -> str | None:
        if event.kind == "published":
            return summaries.get(event.details["version"])
        if event.kind in ("submitted", "approved", "changes_requested"):
            return notes.get(event.details.get("submission"))
        return str(event.details.get("summary", ""))

    return [
        Moment.model_validate(
            event.details
            | vars(event)
            | {"time": event.created, "text": sentence(event), "quote": quote(event) or None}
        )
        for event in events
    ]


def sentence(event: Event) -> str:
    details = event.details
    if event.kind == "edited":
        return (
            f"renamed the project to {details['title']}" if "title" in details else _EDITS[next(iter(details.items()))]
        )
    if event.kind == "replied" and "reply" not in details:
        return f"took back something on {details.get('mark', '')}"
    if event.kind == "replied" and (state := details.get("state")):
        return f"{_VERBS.get(state, state)} {details.get('mark', '')}"
    if event.kind == "joined" and not details.get("invited_by"):
        return "joined"
    told = _SENTENCES.get(event.kind, event.kind).format_map(defaultdict(str, details))
    return f"{told} (does not count)" if details.get("counts") is False else told
