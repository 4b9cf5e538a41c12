from api.call import Call
from meshcue.contract.operations.save_profile import SaveProfileAnswer, SaveProfileInput
from reviews.checks import profiles


def handle(call: Call, request: SaveProfileInput) -> SaveProfileAnswer:
    saved = profiles.save(call.caller, request.name, request.base, request.limits)
    return SaveProfileAnswer(profile=profiles.resolved(saved))
