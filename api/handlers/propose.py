from api.call import Call
from meshcue.contract.operations.propose import ProposeAnswer, ProposeInput
from reviews.projects import versions
from reviews.sources import proposals, watchers


def handle(call: Call, request: ProposeInput) -> ProposeAnswer:
    version = versions.find(call.project, request.version)
    proposal = proposals.propose(call.caller, call.project, version, request.values)
    return ProposeAnswer(proposal=proposals.describe(proposal, watchers.present(call.project)) if proposal else None)
