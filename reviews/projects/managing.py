"""Renaming, archiving and deleting a project."""

from django.contrib.admin.models import DELETION, LogEntry

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import slug
from meshcue.contract.operations.edit_project import EditProjectInput
from reviews.activity import events
from reviews.models import Project
from reviews.people import access
from reviews.people.callers import Caller


def edit(caller: Caller, project: Project, request: EditProjectInput) -> None:
    wanted = request.model_dump(exclude={"project"}, exclude_none=True)
    changes = {field: value for field, value in wanted.items() if value != getattr(project, field)}
    if "title" in changes:
        if Project.objects.named(changes["title"]).exclude(pk=project.pk).exists():
            raise MeshCueError(Code.CONFLICT, f"The name {changes['title']} is in use.", "Choose another.")
        project.alias = slug(changes["title"])
    for field, value in changes.items():
        setattr(project, field, value)
        events.record(project, "edited", caller, **{field: value})
    project.save(update_fields=("alias", *changes))


def delete(caller: Caller, project: Project, confirmation: str) -> None:
    if slug(confirmation) not in (project.slug, project.alias):
        cause = f"`confirm` must be the project's name, {project.title}. Nothing was deleted."
        raise MeshCueError(Code.INVALID_INPUT, cause, "To keep its history, archive it with `edit_project` instead.")
    # The project's own events go with it, so who deleted it is kept in the admin's log.
    LogEntry.objects.log_actions(access.require_person(caller).pk, Project.objects.filter(pk=project.pk), DELETION)
    project.delete()
    access.announce_change()
