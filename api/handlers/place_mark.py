from api.call import Call
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.marks import TrackedAnswer
from meshcue.contract.operations.place_mark import PlaceMarkInput
from reviews.feedback import carrying, marks, places, tracking
from reviews.models import Placement
from reviews.projects import versions


def prepare(call: Call, request: PlaceMarkInput) -> Placement:
    mark, version = marks.sent(call.project, request.mark), versions.find(call.project, request.version)
    if mark.version == version:
        cause = f"Mark {mark.label} was made on {version.name}, and never changes there."
        raise MeshCueError(Code.CONFLICT, cause, "Name a later `version`, or make a new mark.")
    place = places.locate(version, request, version_named=bool(request.version))
    return carrying.put_back(mark, version, place, call.caller.name)


def handle(call: Call, request: PlaceMarkInput, placement: Placement) -> TrackedAnswer:
    carrying.keep_by_hand(call.caller, call.project, placement)
    return TrackedAnswer(mark=tracking.describe_one(placement.mark, placement.version))
