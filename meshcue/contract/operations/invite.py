from datetime import datetime
from typing import Literal

from pydantic import Field

from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Operation, ProjectInput
from meshcue.contract.schemas import UNLISTED


class InviteInput(ProjectInput):
    name: Name | None = None
    """The person's name, filled in for them."""
    role: Literal["reviewer", "viewer"] = "reviewer"
    qr: bool = Field(False, json_schema_extra=UNLISTED)
    """Also give the link's QR code."""


class InviteAnswer(Message):
    url: str
    qr: str | None = None
    """As an SVG data URL."""
    expires: datetime


OPERATION = Operation(
    name="invite",
    description="Make a single-use link that admits one person to this project. It lasts seven days.",
    method="POST",
    path="/projects/{project}/invites",
    input=InviteInput,
    answer=InviteAnswer,
    example={"name": "Workshop"},
    guests=False,
)
