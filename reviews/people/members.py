"""Who belongs to a project."""

from django.db.models import Q, QuerySet
from django.utils import timezone

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.members import Member
from meshcue.contract.names import slug
from meshcue.contract.roles import Role
from reviews.activity import events
from reviews.models import Invite, Membership, Person, Project
from reviews.models.access import username_as_stored
from reviews.people import access
from reviews.people.callers import Caller


def create_project(caller: Caller, name: str) -> Project:
    """Its administrator is the person who made it, or who answers for the agent that did."""
    project = Project.objects.create(slug=slug(name), title=name)
    if caller.principal:
        Membership.objects.create(person=caller.principal, project=project, role="admin")
    return project


def describe(caller: Caller, membership: Membership) -> Member:
    person = membership.person
    return Member(
        member=person.username,
        name=str(person),
        role="admin" if person.is_superuser else membership.role,
        guest=person.is_guest or None,
        you=person == caller.person or None,
        invited_by=membership.invited_by or None,
        joined=membership.created,
    )


def accounts_outside(project: Project) -> QuerySet[Person]:
    accounts = Person.objects.filter(has_account=True, is_active=True, is_superuser=False)
    return accounts.exclude(memberships__project=project).order_by("name", "id")


def set_role(caller: Caller, project: Project, username: str, role: Role) -> Membership:
    person = _find(Q(has_account=True) | Q(memberships__project=project), username)
    if person.is_guest and role == "admin":
        raise MeshCueError(Code.INVALID_INPUT, "A guest cannot be an administrator.", "Give them an account first.")
    if role != "admin":
        _refuse_administrator(person)
    membership, _ = Membership.objects.update_or_create(
        person=person,
        project=project,
        defaults={"role": role},
        create_defaults={"role": role, "invited_by": caller.name},
    )
    events.record(project, "role_changed", caller, person=str(person), role=role)
    return membership


def remove(caller: Caller, project: Project, username: str) -> Person:
    person = _find(Q(memberships__project=project), username)
    _refuse_administrator(person)
    project.memberships.filter(person=person).delete()
    events.record(project, "removed", caller, person=str(person))
    access.announce_change()
    return person


def _refuse_administrator(person: Person) -> None:
    if person.is_superuser:
        cause = f"{person} administers the server, and so reaches every project."
        raise MeshCueError(Code.CONFLICT, cause, "Change that under Settings, People first.")


def _find(among: Q, username: str) -> Person:
    named = Q(username=username) | Q(has_account=True, username=username_as_stored(username))
    if not (person := Person.objects.filter(among, named, is_active=True).first()):
        raise MeshCueError(Code.NOT_FOUND, f"There is nobody named {username} here.", "`members` lists them.")
    return person


def revocable_invites(caller: Caller, project: Project) -> QuerySet[Invite]:
    unused = project.invites.filter(kind=Invite.Kind.PROJECT, used_by=None, expires__gt=timezone.now()).order_by("id")
    return unused if access.may(caller, project, "admin") else unused.filter(maker_reference=caller.reference)


def revoke_invite(caller: Caller, project: Project, number: int) -> None:
    if not revocable_invites(caller, project).filter(pk=number).update(expires=timezone.now()):
        raise MeshCueError(Code.NOT_FOUND, f"You have no unused invite {number}.", "`members` lists them.")
