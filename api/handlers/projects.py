from django.db.models import BooleanField, ExpressionWrapper, Q

from api import paging
from api.call import Call
from meshcue.contract.operations.projects import ProjectBrief, ProjectsAnswer, ProjectsInput
from reviews.models import Mark, Submission
from reviews.people import access
from reviews.projects.counting import count_by


def handle(call: Call, request: ProjectsInput) -> ProjectsAnswer:
    visible = access.visible_projects(call.caller).filter(archived=request.archived)
    here = Q(owner_workspace=call.caller.workspace) & ~Q(owner_workspace="")
    ordered = visible.select_related("active").order_by(ExpressionWrapper(here, BooleanField()).desc(), "-changed")
    listed = list(ordered[paging.window(request)])
    unread = count_by(Submission.objects.filter(project__in=listed, status=Submission.Status.WAITING), "project")
    open_marks = count_by(Mark.objects.filter(project__in=listed, state=Mark.State.OPEN), "project")
    briefs = [
        ProjectBrief(
            name=project.slug,
            title=project.title,
            url=call.url_of(project),
            active=project.active.name if project.active else None,
            agent_name=project.agent_name,
            yours=call.caller.owns(project),
            unread=unread[project.pk],
            open_marks=open_marks[project.pk],
            changed=project.changed,
        )
        for project in listed
    ]
    return ProjectsAnswer(projects=briefs, more=paging.more(request, visible.count()))
