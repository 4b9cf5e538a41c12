from api import downloads
from api.call import Call
from meshcue.contract.operations.report import ReportAnswer, ReportInput
from reviews.history.report import writing
from reviews.projects import versions


def handle(call: Call, request: ReportInput) -> ReportAnswer:
    version = versions.find(call.project, request.version)
    made, mark_count = writing.write(call.caller, version, request, call.job)
    download = downloads.offer(call, made.key, made.name, made.media_type)
    return ReportAnswer(version=version.name, download=download, bytes=made.bytes, mark_count=mark_count)
