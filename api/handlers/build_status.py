from api.call import Call
from meshcue.contract.operation import VersionInput
from meshcue.contract.operations.build_status import BuildStatusAnswer
from reviews.projects import versions
from reviews.sources import proposals, storing, watchers


def handle(call: Call, request: VersionInput) -> BuildStatusAnswer:
    caller, project = call.caller, call.project
    version = versions.find(project, request.version)
    sees_source, watcher = storing.visible_to(caller, project), watchers.present(project)
    unsent = list(proposals.unsent(project).filter(author=caller.person)) if caller.person and sees_source else []
    own = next((each for each in unsent if each.version == version), None)
    return BuildStatusAnswer(
        sees_source=sees_source,
        watcher=watchers.describe(caller, project, watcher) if watcher else None,
        proposal=proposals.describe(own, watcher) if own else None,
        proposed_on=[each.version.name for each in unsent],
    )
