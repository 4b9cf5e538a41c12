from api import downloads
from api.call import Call
from meshcue.contract.operations.check_map import CheckMapAnswer, CheckMapInput
from reviews.checks import gates, running
from reviews.projects import versions


def handle(call: Call, request: CheckMapInput) -> CheckMapAnswer:
    version, gate = versions.find(call.project, request.version), gates.gate_of(call.project)
    files = versions.files_of(version)
    case = gates.case_of(gate, version, files, gates.profile_for(call.caller, gate, files, None, None))
    if not case.prints:
        case = gates.case_of(gate, version, files, gates.profile_for(call.caller, gate, files, "print", None))
    key = running.map_key(case.order, request.kind, call.job)
    name = f"{call.project.slug}-{version.number}-{request.kind}.map"
    return CheckMapAnswer(version=version.name, download=downloads.offer(call, key, name, "application/octet-stream"))
