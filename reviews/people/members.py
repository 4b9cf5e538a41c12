"""Who belongs to a project."""

from meshcue.contract.names import slug
from reviews.models import Membership, Project
from reviews.people.callers import Caller


def create_project(caller: Caller, name: str) -> Project:
    """Its administrator is the person who made it, or who answers for the agent that did."""
    project = Project.objects.create(slug=slug(name), title=name)
    if caller.principal:
        Membership.objects.create(person=caller.principal, project=project, role="admin")
    return project
