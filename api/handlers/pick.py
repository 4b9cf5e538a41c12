from api.call import Call
from meshcue.contract.drawing.shots import AGAINST_PART_IDS
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.marks import PlaceInput
from meshcue.contract.operations.pick import PickAnswer, PickInput
from reviews.drawing import pictures, shots
from reviews.feedback import places
from reviews.projects import versions
from reviews.shapes import drills


def handle(call: Call, request: PickInput) -> PickAnswer:
    if request.picture:
        version, sheet = pictures.recalled(call.project, request.picture)
        if request.version not in (None, version.name):
            cause = f"That picture shows {version.name}, not {request.version}."
            raise MeshCueError(Code.INVALID_INPUT, cause, "Leave out `version`, or `render` that version.")
    else:
        version = versions.find(call.project, request.version)
        sheet = shots.sheet_for(call.caller, version, request, marks=False)
    hit = pictures.pick(sheet, request.pixel)
    if hit is None:
        return PickAnswer(version=version.name, hit=False)
    if hit.part_id >= AGAINST_PART_IDS:
        cause = f"That pixel shows the version that {version.name} is compared with."
        raise MeshCueError(Code.INVALID_INPUT, cause, "`render` that version alone, and pick there.")
    fields = {"version": version.name, "hit": True}
    if hit.face is None:
        files = versions.files_of(version)
        file = versions.file_with_part(files, hit.part_id)
        part = file.artifact.parts.get(index=hit.part_id - file.first_part_id).name or file.unnamed_part
        named = {"cut": True, "part": part, "file": file.name if len(files) > 1 else None}
        return PickAnswer.model_validate(vars(hit) | fields | named)
    anchor, file, _ = places.examine(version, PlaceInput.model_validate(hit.wire()), version_named=True)
    feature = anchor.feature and drills.with_hint(anchor.feature, file.units)
    return PickAnswer.model_validate(vars(anchor) | fields | {"feature": feature})
