from api import downloads
from api.call import Call
from meshcue.contract.operations.export import ExportAnswer, ExportInput
from reviews.projects import versions
from reviews.shapes import exports


def handle(call: Call, request: ExportInput) -> ExportAnswer:
    version = versions.find(call.project, request.version)
    made = exports.export(version, request, call.job.check)
    download = downloads.offer(call, made.key, made.name, made.media_type)
    return ExportAnswer.model_validate(vars(made) | {"version": version.name, "download": download})
