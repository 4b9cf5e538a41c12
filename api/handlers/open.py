from collections.abc import Sequence
from dataclasses import dataclass

from api.call import Call
from meshcue.contract.feedback.anchors import SurfaceAnchor
from meshcue.contract.operations.mark import MarkInput
from meshcue.contract.operations.open import OpenAnswer, OpenInput
from models3d import artifacts, pools
from reviews.activity import events, presence
from reviews.checks import reports
from reviews.feedback import marks, places, tracking
from reviews.models import Invite, Project, Version
from reviews.people import access, invites, members, ownership
from reviews.projects import frames, publishing, versions
from reviews.sources import watchers


@dataclass(frozen=True)
class Prepared:
    imported: Sequence[artifacts.NamedArtifact] = ()
    marks: Sequence[tuple[MarkInput, SurfaceAnchor]] = ()


def prepare(call: Call, request: OpenInput) -> Prepared:
    # A mistyped parent is refused before a long import.
    parent = publishing.find_parent(call.project, request) if call.found_project else None
    if not request.file:
        if not call.found_project:
            raise access.no_project(call.caller, request.project)
        return Prepared()
    imported = artifacts.import_uploads(call.caller.key, request.file, request.sidecars, call.job)
    pools.expect_marks(file.artifact.format for file in imported)
    if not request.marks:
        return Prepared(imported)
    drafts = publishing.draft_files(imported, call.found_project)
    files = publishing.arranged(versions.files_of(parent) if parent else [], drafts, replace=request.replace)
    wanted = [MarkInput(project=request.project, **mark.model_dump()) for mark in request.marks]
    return Prepared(imported, [(mark, places.examine_files(files, mark)[0]) for mark in wanted])


def handle(call: Call, request: OpenInput, prepared: Prepared) -> OpenAnswer:
    caller, imported = call.caller, prepared.imported
    if request.preview or request.autosave:
        access.require(caller, call.found_project, "reviewer", guests=False)
    project = call.found_project or members.create_project(caller, request.project)
    agent_before = (caller.owns(project), project.agent_name)
    ownership.claim(caller, project, request.agent_name)
    if call.found_project and agent_before != (caller.owns(project), project.agent_name):
        events.record(project, "resumed", caller)
    if request.preview:
        published = publishing.preview(caller, project, request, imported)
    elif imported:
        published = publishing.publish(caller, project, request, imported)
    else:
        published = publishing.reopen(caller, project, request)
    for mark, anchor in prepared.marks:
        marks.create(caller, project, published.version, mark, marks.Prepared([anchor.wire()]))
    is_revision = bool(imported) and not request.preview
    if (request.activate and not request.preview) or not project.active:
        versions.activate(caller, project, published.version)
    if request.autosave:
        watchers.report(caller, project, published.version, "idle")
    if is_revision:
        reports.check_later(caller, published.version)
    # Only now: a refusal undoes a new project, and nobody could then see the job that tells of it.
    call.job.projects.add(project.pk)
    url = call.url_of(project)
    if caller.holds_local_token:
        url = call.origin + invites.create(caller, project, kind=Invite.Kind.LOCAL).path
    page_open = presence.pages().filter(project=project).exists()
    return OpenAnswer(
        url=url,
        project=project.slug,
        version=versions.describe(published.version, published.files),
        reused=published.reused,
        active=versions.find(project, None).name,
        page_open=page_open,
        marks_job=tracking.settle_later(caller, published.version) if is_revision else None,
        diagnostics=request.build.diagnostics or None if request.build else None,
        next=_next_step(project, published.version, page_open=page_open),
        notices=published.notices + frames.notices(published.files, just_declared=bool(request.units)),
    )


def _next_step(project: Project, version: Version, *, page_open: bool) -> str:
    if project.active_id != version.pk:
        return f"{version.name} is not shown yet. When it is right, `activate` it."
    reach = "It is in their open tab." if page_open else "Give the person `url`, unless they have one already."
    answer = (
        " `reply` to each mark that you dealt with." * project.marks.filter(state="open").exclude(author=None).exists()
    )
    return f"{reach}{answer} Then `wait`."
