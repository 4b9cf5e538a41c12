from api.call import Call
from meshcue.contract.errors import MeshCueError
from meshcue.contract.operations.precheck import PrecheckAnswer, PrecheckInput, rejection
from models3d import artifacts
from reviews.projects import frames, publishing, versions


def handle(call: Call, request: PrecheckInput) -> PrecheckAnswer:
    try:
        imported = artifacts.import_uploads(call.caller.key, request.file, request.sidecars, call.job)
    except MeshCueError as error:
        return rejection(error)
    files = publishing.draft_files(imported, None)
    notices = frames.declare(files, request, None) + frames.notices(files, just_declared=True)
    return PrecheckAnswer(verdict="ok", model=versions.model_of(files), notices=notices)
