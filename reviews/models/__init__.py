from reviews.models.access import Invite, Membership, Person, Token
from reviews.models.activity import Event, Presence, Receipt
from reviews.models.checks import Gate, SavedProfile
from reviews.models.feedback import Mark, Submission
from reviews.models.projects import Project, Version, VersionFile
from reviews.models.threads import Placement, Reply

__all__ = [
    "Event",
    "Gate",
    "Invite",
    "Mark",
    "Membership",
    "Person",
    "Placement",
    "Presence",
    "Project",
    "Receipt",
    "Reply",
    "SavedProfile",
    "Submission",
    "Token",
    "Version",
    "VersionFile",
]
