from meshcue.contract.members import Account, Member, OpenInvite
from meshcue.contract.operation import Operation, Paged, PagedInput, ProjectInput


class MembersInput(PagedInput, ProjectInput):
    pass


class MembersAnswer(Paged):
    members: list[Member]
    """The server's administrators reach every project without being listed."""
    invites: list[OpenInvite]
    """The unused links that you can revoke."""
    others: list[Account]
    """For an administrator: the accounts that can be added."""


OPERATION = Operation(
    name="members",
    description="List a project's people, with their roles and who invited them.",
    method="GET",
    path="/projects/{project}/members",
    input=MembersInput,
    answer=MembersAnswer,
    guests=False,
    read_only=True,
    records_only=True,
    paged=("members", "invites", "others"),
)
