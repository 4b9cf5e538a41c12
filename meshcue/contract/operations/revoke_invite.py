from meshcue.contract.message import Message
from meshcue.contract.operation import Index, Operation, ProjectInput


class RevokeInviteInput(ProjectInput):
    invite: Index
    """Its number in `members`."""


class RevokeInviteAnswer(Message):
    revoked: int


OPERATION = Operation(
    name="revoke_invite",
    description="Make an unused invite link stop working: one of yours or, for an administrator, anyone's.",
    method="DELETE",
    path="/projects/{project}/invites/{invite}",
    input=RevokeInviteInput,
    answer=RevokeInviteAnswer,
    example={"invite": 1},
    role="viewer",
    guests=False,
    destructive=True,
)
