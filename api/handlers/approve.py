from api.call import Call
from meshcue.contract.approvals import ApprovalAnswer
from meshcue.contract.operations.approve import ApproveInput
from reviews.feedback import approvals, tracking
from reviews.models import Version
from reviews.projects import versions


def is_quick(call: Call, request: ApproveInput) -> bool:
    return tracking.is_settled(versions.find(call.project, request.version))


def prepare(call: Call, request: ApproveInput) -> Version:
    version = versions.find(call.project, request.version)
    tracking.settle(version, call.running)
    return version


def handle(call: Call, request: ApproveInput, version: Version) -> ApprovalAnswer:
    approvals.decide(call.caller, call.project, version, request)
    return approvals.describe(call.caller, version)
