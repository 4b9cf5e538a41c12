from api.call import Call
from meshcue.contract.operations.revoke_invite import RevokeInviteAnswer, RevokeInviteInput
from reviews.people import members


def handle(call: Call, request: RevokeInviteInput) -> RevokeInviteAnswer:
    members.revoke_invite(call.caller, call.project, request.invite)
    return RevokeInviteAnswer(revoked=request.invite)
