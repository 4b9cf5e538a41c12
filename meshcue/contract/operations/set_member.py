from meshcue.contract.members import Member
from meshcue.contract.message import Message
from meshcue.contract.names import FileName
from meshcue.contract.operation import Operation, ProjectInput
from meshcue.contract.roles import Role


class SetMemberInput(ProjectInput):
    member: FileName
    """A user name, or `member` from `members`."""
    role: Role = "reviewer"


class SetMemberAnswer(Message):
    member: Member


OPERATION = Operation(
    name="set_member",
    description="Add someone who has an account to a project, or change a member's role.",
    method="POST",
    path="/projects/{project}/members",
    input=SetMemberInput,
    answer=SetMemberAnswer,
    example={"member": "workshop", "role": "viewer"},
    role="admin",
)
