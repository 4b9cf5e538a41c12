from reviews.models.access import Invite, Membership, Person, Token
from reviews.models.activity import Event, Presence, Receipt
from reviews.models.feedback import Mark, Submission
from reviews.models.projects import Project, Version, VersionFile
from reviews.models.threads import Placement, Reply

__all__ = [
    "Event",
    "Invite",
    "Mark",
    "Membership",
    "Person",
    "Placement",
    "Presence",
    "Project",
    "Receipt",
    "Reply",
    "Submission",
    "Token",
    "Version",
    "VersionFile",
]
