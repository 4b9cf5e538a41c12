from api.call import Call
from meshcue.contract.operations.report_build import ReportBuildAnswer, ReportBuildInput
from reviews.projects import versions
from reviews.sources import proposals, watchers


def handle(call: Call, request: ReportBuildInput) -> ReportBuildAnswer:
    version = versions.find(call.project, request.version)
    if request.proposal and request.error:
        proposals.conclude(call.caller, call.project, proposals.find(call.project, request.proposal), request.error)
    else:
        watchers.report(call.caller, call.project, version, request.status, request.error)
    return ReportBuildAnswer(version=version.name)
