from api.call import Call
from meshcue.contract.operation import ProjectInput
from meshcue.contract.operations.unlock import UnlockAnswer
from reviews.activity import presence


def handle(call: Call, request: ProjectInput) -> UnlockAnswer:
    return UnlockAnswer(cleared=presence.clear_pages(call.project))
