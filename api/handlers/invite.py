from api.call import Call
from meshcue import qr_codes
from meshcue.contract.operations.invite import InviteAnswer, InviteInput
from reviews.people import invites


def handle(call: Call, request: InviteInput) -> InviteAnswer:
    link = invites.create(call.caller, call.project, name=request.name or "", role=request.role)
    url = call.public_origin + link.path
    return InviteAnswer(url=url, qr=qr_codes.as_data_url(url) if request.qr else None, expires=link.expires)
