from datetime import datetime
from typing import Literal

from meshcue.contract.message import Message
from meshcue.contract.names import Name
from meshcue.contract.operation import Operation, ProjectInput


class InviteInput(ProjectInput):
    name: Name | None = None
    """The person's name, filled in for them."""
    role: Literal["reviewer", "viewer"] = "reviewer"


class InviteAnswer(Message):
    url: str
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
