from meshcue.contract.message import Message
from meshcue.contract.names import FileName
from meshcue.contract.operation import Operation, ProjectInput


class RemoveMemberInput(ProjectInput):
    member: FileName
    """A user name, or `member` from `members`."""


class RemoveMemberAnswer(Message):
    removed: str


OPERATION = Operation(
    name="remove_member",
    description="End a member's or a guest's access at once, and that of their agents. What they sent stays.",
    method="DELETE",
    path="/projects/{project}/members/{member}",
    input=RemoveMemberInput,
    answer=RemoveMemberAnswer,
    example={"member": "workshop"},
    role="admin",
    destructive=True,
)
