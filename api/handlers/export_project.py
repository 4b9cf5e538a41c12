from api import downloads
from api.call import Call
from meshcue.contract.operation import ProjectInput
from meshcue.contract.operations.export_project import ExportProjectAnswer
from reviews.history.archive import exporting


def handle(call: Call, request: ProjectInput) -> ExportProjectAnswer:
    made, records = exporting.export(call.project, call.job)
    return ExportProjectAnswer(
        download=downloads.offer(call, made.key, made.name, made.media_type),
        bytes=made.bytes,
        version_count=len(records.versions),
        mark_count=len(records.marks),
    )
