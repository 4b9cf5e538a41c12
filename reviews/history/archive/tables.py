"""What becomes of every model and field when a project moves. A test fails on one that has no decision here."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from django.db.models import Model, QuerySet

from models3d.models import Artifact
from reviews import models
from reviews.history import sent
from reviews.history.archive import rows


@dataclass(frozen=True)
class Table:
    name: str
    """Its list in `Records`."""
    row: type[rows.Row]
    everything: Callable[[], QuerySet[Any]]
    project: str = "project"
    """The way from a row to its project."""
    left_out: Mapping[str, str] = field(default_factory=dict)
    """Why, by field."""
    on_import: Mapping[str, object] = field(default_factory=dict)
    """Fields that are not carried, and what they are set to."""

    @property
    def model(self) -> type[Model]:
        return self.everything().model


_ACCESS = "Access is granted anew on each server."
_PASSING = "It serves calls that are under way."
_DRAFT = "Drafts stay behind."
_AUTHORS = "It serves the author's Send or retraction, and the author stays behind."
PROJECT = Table(
    "projects",
    rows.ProjectRow,
    models.Project.objects.all,
    "pk",
    {
        **dict.fromkeys(("slug", "alias"), "It follows from the name that the project is imported under."),
        **dict.fromkeys(("owner_name", "owner_token", "owner_workspace", "guests_see_source"), _ACCESS),
        **dict.fromkeys(("last_event", "changed"), "The import is the latest event."),
    },
)
# A row comes after those that it requires.
OWNED = (
    Table("versions", rows.VersionRow, models.Version.objects.all),
    Table("files", rows.VersionFileRow, models.VersionFile.objects.all, "version__project"),
    Table("sources", rows.SourceRow, models.Source.objects.all, "version__project"),
    Table("drafts", rows.DraftRow, models.Draft.objects.all, "version__project", {"private_to": _DRAFT}),
    Table("gates", rows.GateRow, models.Gate.objects.all),
    Table("submissions", rows.SubmissionRow, models.Submission.objects.all),
    Table("proposals", rows.ProposalRow, sent.proposals, "version__project"),
    Table("marks", rows.MarkRow, sent.marks),
    Table("replies", rows.ReplyRow, sent.replies, "mark__project", dict.fromkeys(("unsent", "replaced"), _AUTHORS)),
    Table("placements", rows.PlacementRow, sent.placements, "version__project"),
    Table(
        "approvals",
        rows.ApprovalRow,
        models.Approval.objects.all,
        "version__project",
        on_import={"counts": False, "imported": True},
    ),
    Table("events", rows.EventRow, sent.events, left_out={"private_to": _DRAFT}),
)
SHARED: dict[type[Model], str] = {
    models.Person: "Only the names of a project's authors travel.",
    Artifact: "Its files and triangles travel, and the rest is worked out from them.",
}
LEFT_OUT = {
    **dict.fromkeys(("reviews.Membership", "reviews.Invite", "reviews.Token", "reviews.Identity"), _ACCESS),
    **dict.fromkeys(("reviews.Webhook", "reviews.Delivery"), "It holds secrets, and addresses on one network."),
    **dict.fromkeys(("reviews.Presence", "reviews.Watcher", "reviews.Receipt"), _PASSING),
    **dict.fromkeys(("models3d.Job", "models3d.Upload", "models3d.Claim"), _PASSING),
    "models3d.Installation": "It names the server.",
    "reviews.SavedProfile": "It belongs to the server. The project's gate takes its base and limits along.",
    "models3d.Part": "It is worked out from the artifact.",
}


def relations(table: Table) -> dict[str, type[Model]]:
    """The model that each of a row's relations leads to."""
    fields = (field for field in table.model._meta.fields if field.name in table.row.model_fields)
    return {field.name: field.related_model for field in fields if isinstance(field.related_model, type)}
