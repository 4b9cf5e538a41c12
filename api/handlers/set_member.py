from api.call import Call
from meshcue.contract.operations.set_member import SetMemberAnswer, SetMemberInput
from reviews.people import members


def handle(call: Call, request: SetMemberInput) -> SetMemberAnswer:
    membership = members.set_role(call.caller, call.project, request.member, request.role)
    return SetMemberAnswer(member=members.describe(call.caller, membership))
