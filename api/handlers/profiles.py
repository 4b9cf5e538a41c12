from api.call import Call
from meshcue.contract.operation import Input
from meshcue.contract.operations.profiles import ProfilesAnswer
from meshcue.contract.quality.profiles import BUILT_IN
from reviews.checks import profiles


def handle(call: Call, request: Input) -> ProfilesAnswer:
    return ProfilesAnswer(profiles=[*BUILT_IN.values(), *map(profiles.resolved, profiles.saved_for(call.caller))])
