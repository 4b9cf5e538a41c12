from api.call import Call
from meshcue.contract.operations.remove_member import RemoveMemberAnswer, RemoveMemberInput
from reviews.people import members


def handle(call: Call, request: RemoveMemberInput) -> RemoveMemberAnswer:
    return RemoveMemberAnswer(removed=str(members.remove(call.caller, call.project, request.member)))
