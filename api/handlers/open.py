from api.call import Call
from meshcue.contract.names import slug
from meshcue.contract.operations.open import OpenAnswer, OpenInput
from models3d import artifacts
from reviews import access, events, frames, invites, presence, publishing, versions
from reviews.models import Project


def prepare(call: Call, request: OpenInput) -> list[artifacts.NamedArtifact]:
    if call.found_project:
        publishing.find_parent(call.project, request)  # a mistyped parent is refused before a long import
    elif not request.file:
        raise access.no_project(call.caller, request.project)
    if not request.file:
        return []
    return artifacts.import_uploads(call.caller.key, request.file, request.sidecars, call.job)


def handle(call: Call, request: OpenInput, imported: list[artifacts.NamedArtifact]) -> OpenAnswer:
    caller = call.caller
    project = call.found_project or Project.objects.create(slug=slug(request.project), title=request.project)
    agent_before = (caller.owns(project), project.agent_name)
    access.claim(caller, project, request.agent_name)
    if call.found_project and agent_before != (caller.owns(project), project.agent_name):
        events.record(project, "resumed", caller)
    if imported:
        published = publishing.publish(caller, project, request, imported)
    else:
        published = publishing.reopen(caller, project, request)
    if request.activate or not project.active:
        versions.activate(caller, project, published.version)
    url = call.url_of(project)
    if caller.holds_local_token:
        url = call.origin + invites.create(caller, project, local=True).path
    return OpenAnswer(
        url=url,
        project=project.slug,
        version=versions.describe(published.version, published.files),
        reused=published.reused,
        active=versions.find(project, None).name,
        page_open=presence.pages().filter(project=project).exists(),
        notices=published.notices + frames.notices(published.files, just_declared=bool(request.units)),
    )
