from api import paging
from api.call import Call
from meshcue.contract.operations.status import StatusAnswer, StatusInput, VersionStatus
from reviews.activity import presence
from reviews.feedback import approvals, submissions, threads
from reviews.models import Mark
from reviews.people import access
from reviews.projects import versions
from reviews.projects.counting import count_by


def handle(call: Call, request: StatusInput) -> StatusAnswer:
    project, window = call.project, paging.window(request)
    shown = versions.shown(project)
    shown_count = shown.count()
    unsent = count_by(project.marks.filter(state=Mark.State.UNSENT), "version")
    made = count_by(project.marks.all(), "version")
    page = list(shown.select_related("parent")[window])
    approval = approvals.states(project, page)
    listed = [
        VersionStatus(
            name=version.name,
            parent=version.parent.name if version.parent else None,
            summary=version.summary or None,
            published=version.published,
            marks=made[version.pk] - unsent[version.pk],
            unsent=unsent[version.pk],
            approval=approval.get(version.pk),
        )
        for version in page
    ]
    return StatusAnswer(
        project=project.slug,
        title=project.title,
        url=call.url_of(project),
        archived=project.archived or None,
        guests_see_source=project.guests_see_source or None,
        agent_name=project.agent_name,
        you=call.caller.describe().model_copy(update={"role": access.role_in(call.caller, project)}),
        active=project.active.name if project.active else None,
        versions=listed,
        unsent_replies=threads.unsent(project).filter(author_key=call.caller.key).count(),
        hidden_versions=project.versions.count() - shown_count,
        submissions=[submissions.brief(entry) for entry in submissions.of(project).defer("frozen_marks")[window]],
        present=presence.people(project, call.caller),
        page_loaded=presence.pages().filter(project=project, version=project.active, loaded=True).exists(),
        notifier=presence.notifier(project),
        event=project.last_event,
        more=paging.more(request, max(shown_count, project.submissions.count())),
    )
