from reviews.models.access import Invite, Membership, Person, Token
from reviews.models.accounts import Identity
from reviews.models.activity import Event, Presence, Receipt
from reviews.models.approvals import Approval
from reviews.models.checks import Gate, SavedProfile
from reviews.models.feedback import Mark, Submission
from reviews.models.projects import Project, Version, VersionFile
from reviews.models.sources import Draft, Proposal, Source, Watcher
from reviews.models.threads import Placement, Reply
from reviews.models.webhooks import Delivery, Webhook

__all__ = [
    "Approval",
    "Delivery",
    "Draft",
    "Event",
    "Gate",
    "Identity",
    "Invite",
    "Mark",
    "Membership",
    "Person",
    "Placement",
    "Presence",
    "Project",
    "Proposal",
    "Receipt",
    "Reply",
    "SavedProfile",
    "Source",
    "Submission",
    "Token",
    "Version",
    "VersionFile",
    "Watcher",
    "Webhook",
]
