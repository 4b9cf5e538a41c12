from api.call import Call
from meshcue.contract.operations.retain import RetainAnswer, RetainInput
from reviews.projects import versions


def handle(call: Call, request: RetainInput) -> RetainAnswer:
    versions.retain(call.caller, call.project, request.keep)
    shown = list(versions.shown(call.caller, call.project).values_list("name", flat=True))
    return RetainAnswer(shown=shown, hidden_versions=call.project.versions.count() - len(shown))
