from api.call import Call
from api.handlers import gate_status
from meshcue.contract.operations.gate import GateAnswer, GateInput
from reviews.checks import gates


def handle(call: Call, request: GateInput) -> GateAnswer:
    gates.change(call.caller, gates.gate_of(call.project), request)
    return gate_status.handle(call, request)
