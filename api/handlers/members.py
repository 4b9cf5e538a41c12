from api import paging
from api.call import Call
from meshcue.contract.members import Account, OpenInvite
from meshcue.contract.operations.members import MembersAnswer, MembersInput
from reviews.people import access, members


def handle(call: Call, request: MembersInput) -> MembersAnswer:
    caller, project, window = call.caller, call.project, paging.window(request)
    listed = project.memberships.filter(person__is_active=True).select_related("person").order_by("id")
    invites = members.revocable_invites(caller, project)
    others = members.accounts_outside(project)
    if not access.may(caller, project, "admin"):
        others = others.none()
    return MembersAnswer(
        members=[members.describe(caller, membership) for membership in listed[window]],
        invites=[
            OpenInvite.model_validate(vars(invite) | {"invite": invite.pk, "name": invite.name or None})
            for invite in invites[window]
        ],
        others=[Account(member=person.username, name=str(person)) for person in others[window]],
        more=paging.more(request, max(listed.count(), invites.count(), others.count())),
    )
