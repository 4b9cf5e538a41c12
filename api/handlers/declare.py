from api.call import Call
from meshcue.contract.operations.declare import DeclareAnswer, DeclareInput
from reviews.projects import frames, publishing, versions


def handle(call: Call, request: DeclareInput) -> DeclareAnswer:
    version = versions.find(call.project, request.version)
    files = versions.files_of(version)
    chosen = [versions.file_named(files, request.file)] if request.file else files
    notices = publishing.declare(call.caller, call.project, version, chosen, request)
    notices += frames.notices(files, just_declared=True)
    return DeclareAnswer(version=versions.describe(version, files), notices=notices)
