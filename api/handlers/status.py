"""Every page asks this after every event, so its queries are compiled once, and needless ones are spared."""

from django.db.models import Count, Q

from api import paging
from api.call import Call
from meshcue.contract.operations.status import StatusAnswer, StatusInput, VersionStatus
from models3d.compiled import Compiled
from reviews.activity import presence
from reviews.feedback import approvals, submissions, threads
from reviews.models import Approval, Draft, Mark, Project, Submission, Version
from reviews.people import access
from reviews.projects import versions

_version_numbers = Compiled(lambda project: Version.objects.filter(project=project).values_list("number", flat=True))
_versions = Compiled(
    lambda project, first, last: Version.objects.filter(
        project=project, number__gte=first, number__lte=last
    ).select_related("parent")
)
_a_draft = Compiled(lambda project: Draft.objects.filter(version__project=project).values_list("pk")[:1])
_an_approval = Compiled(lambda project: Approval.objects.filter(version__project=project).values_list("pk")[:1])
_mark_counts = Compiled(
    lambda project: (
        Mark.objects.filter(project=project)
        .order_by()
        .values_list("version")
        .annotate(made=Count("pk"), unsent=Count("pk", filter=Q(state=Mark.State.UNSENT)))
    )
)
_unsent_replies = Compiled(lambda project, key: threads.unsent(project).filter(author_key=key).values_list("pk"))
_submission_numbers = Compiled(
    lambda project: Submission.objects.filter(project=project).values_list("number", flat=True)
)
_submissions = Compiled(
    lambda project, first, last: (
        Submission.objects.filter(project=project, number__gte=first, number__lte=last)
        .select_related("version", "answers", "approval")
        .only(
            *("number", "author_name", "status", "go_ahead", "unfinished"),
            *("version__name", "answers__number", "approval__decision", "approval__counts"),
        )
    )
)


def handle(call: Call, request: StatusInput) -> StatusAnswer:
    project, window = call.project, paging.window(request)
    every = shown = _version_numbers(project)
    if project.keep or _a_draft(project):
        shown = list(versions.shown(call.caller, project).values_list("number", flat=True))
    numbers = _submission_numbers(project)
    sent = _submissions(project, numbers[window][0], numbers[window][-1]) if numbers[window] else []
    here = presence.in_project(project)
    return StatusAnswer(
        project=project.slug,
        title=project.title,
        url=call.url_of(project),
        archived=project.archived or None,
        guests_see_source=project.guests_see_source or None,
        agent_name=project.agent_name,
        you=call.caller.describe().model_copy(update={"role": access.role_in(call.caller, project)}),
        active=project.active.name if project.active else None,
        versions=_described(project, set(shown[window])) if shown[window] else [],
        unsent_replies=len(_unsent_replies(project, call.caller.key)),
        hidden_versions=max(len(every) - len(shown), 0),
        submissions=[submissions.brief(submission) for submission in sent],
        present=presence.people(here, call.caller),
        page_loaded=any(each.loaded and each.version == (project.active and project.active.name) for each in here),
        notifier=presence.notifier(project, here),
        event=project.last_event,
        more=paging.more(request, max(len(shown), len(numbers))),
    )


def _described(project: Project, numbers: set[int]) -> list[VersionStatus]:
    page = [version for version in _versions(project, min(numbers), max(numbers)) if version.number in numbers]
    counts = {version: {"marks": made - unsent, "unsent": unsent} for version, made, unsent in _mark_counts(project)}
    approval = approvals.states(project, page) if _an_approval(project) else {}
    return [
        VersionStatus(
            name=version.name,
            parent=version.parent.name if version.parent else None,
            summary=version.summary or None,
            published=version.published,
            approval=approval.get(version.pk),
            **counts.get(version.pk, {"marks": 0, "unsent": 0}),
        )
        for version in page
    ]
