from api import downloads
from api.call import Call
from meshcue.contract.drawing.pictures import MEDIA_TYPE
from meshcue.contract.operations.validate import ValidateAnswer, ValidateInput
from meshcue.contract.quality.checks import verdict_of
from models3d import artifacts
from reviews.checks import gates, reports
from reviews.projects import frames, publishing, versions


def handle(call: Call, request: ValidateInput) -> ValidateAnswer:
    project, version = call.found_project, None
    gate = gates.gate_of(project) if project else None
    if request.file:
        imported = artifacts.import_uploads(call.caller.key, request.file, request.sidecars, call.job)
        files = publishing.arranged([], publishing.draft_files(imported, project), replace=False)
    else:
        version = versions.find(call.project, request.version)
        files = versions.files_of(version)
    frames.declare(files, request, None)
    profile = gates.profile_for(call.caller, gate, files, request.profile, request.limits)
    case = gates.case_of(gate, version, files, profile)
    results = reports.results_of(case, request.mode, call.job)
    drawn = reports.pictures_of(case) if request.mode == "full" else {}
    stem = files[0].unnamed_part
    return ValidateAnswer(
        verdict=verdict_of(results),
        profile=profile.name,
        version=version.name if version else None,
        since=reports.changes_of(gate, case, results, request.mode, call.job),
        checks=results,
        pictures=[downloads.offer(call, key, f"{stem}-{view}.png", MEDIA_TYPE) for view, key in drawn.items()] or None,
    )
