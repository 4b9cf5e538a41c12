from api.call import Call
from meshcue.contract.operations.activate import ActivateAnswer, ActivateInput
from reviews.feedback import tracking
from reviews.projects import versions


def handle(call: Call, request: ActivateInput) -> ActivateAnswer:
    version = versions.find(call.project, request.version)
    versions.activate(call.caller, call.project, version)
    tracking.settle_later(call.caller, version)
    return ActivateAnswer(active=version.name)
