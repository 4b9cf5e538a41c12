from api.call import Call
from meshcue.contract.operations.invite import InviteAnswer, InviteInput
from reviews.people import invites


def handle(call: Call, request: InviteInput) -> InviteAnswer:
    link = invites.create(call.caller, call.project, name=request.name or "", role=request.role)
    return InviteAnswer(url=call.public_origin + link.path, expires=link.expires)
