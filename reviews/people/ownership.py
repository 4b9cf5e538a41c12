"""A project's one owning agent. Ownership keeps agents out of each other's way; it is not a guard against anyone."""

from itertools import count
from pathlib import PureWindowsPath

from meshcue.contract.errors import Code, MeshCueError
from reviews.models import Project
from reviews.people.access import visible_projects
from reviews.people.callers import Caller


def require_owner(caller: Caller, project: Project) -> None:
    if caller.person or caller.acts_as_owner(project):
        return
    # Only the folder's name: the rest of the path is the other agent's business. This class splits both separators.
    known_by = project.owner_name or f"in {PureWindowsPath(project.owner_workspace).name or 'another workspace'}"
    taken = set(visible_projects(caller).filter(slug__startswith=project.slug).values_list("slug", flat=True))
    free = next(name for number in count(2) if (name := f"{project.slug}-{number}") not in taken)
    raise MeshCueError(
        Code.RESUME_REQUIRED,
        f"The project {project.slug} belongs to another agent: {project.agent_name} ({known_by}).",
        f"To take it over, call `open` with `resume`. For separate work, use the free project name {free}.",
    )


def claim(caller: Caller, project: Project, agent_name: str | None) -> None:
    """Makes an agent the owner. A person never becomes one."""
    if caller.person:
        return
    if caller.owns(project):
        project.owner_workspace = caller.workspace or project.owner_workspace
    else:
        project.owner_workspace = caller.workspace
        project.agent_name = caller.name
    project.owner_name = caller.owner_name
    project.owner_token = caller.token
    project.agent_name = agent_name or project.agent_name
    project.save(update_fields=("owner_name", "owner_token", "owner_workspace", "agent_name"))
