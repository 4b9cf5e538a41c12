from reviews.models.access import Invite, Membership, Person, Token
from reviews.models.activity import Event, Presence, Receipt
from reviews.models.feedback import Mark, Submission
from reviews.models.projects import Project, Version, VersionFile

__all__ = [
    "Event",
    "Invite",
    "Mark",
    "Membership",
    "Person",
    "Presence",
    "Project",
    "Receipt",
    "Submission",
    "Token",
    "Version",
    "VersionFile",
]
