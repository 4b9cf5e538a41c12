from api import downloads
from api.call import Call
from meshcue.contract.operations.original import OriginalAnswer, OriginalInput
from reviews.history import originals
from reviews.projects import versions


def handle(call: Call, request: OriginalInput) -> OriginalAnswer:
    version = versions.find(call.project, request.version)
    files = originals.listed(version, request.name)
    made = originals.packed(version, files, call.job)
    download = downloads.offer(call, made.key, made.name, made.media_type)
    return OriginalAnswer(version=version.name, download=download, files=files)
