"""What a caller may see and do. REST, MCP, sockets, files, pictures, jobs, exports and pages all ask `admit`."""

from collections.abc import Collection
from functools import cache

from meshcue.contract import roles
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import slug
from meshcue.contract.roles import Role
from models3d.compiled import Compiled
from reviews.activity import hints
from reviews.models import Membership, Person, Project, Token
from reviews.models.projects import ProjectQuerySet
from reviews.people.callers import Caller

_role = Compiled(
    lambda person, project: Membership.objects.filter(person=person, project=project).values_list("role", flat=True)
)
_an_account = Compiled(lambda: Person.objects.filter(has_account=True).values_list("pk")[:1])


def admit(caller: Caller, name: str, needs: Role = "viewer", *, guests: bool = True) -> Project:
    """The project, or the refusal: 404 for one that is missing or someone else's, 403 for too low a role."""
    if not (project := find_project(caller, name)):
        raise no_project(caller, name)
    require(caller, project, needs, guests=guests)
    return project


def require(caller: Caller, project: Project | None, needs: Role, *, guests: bool = True) -> None:
    """In a project that the caller can see or, without one, on the server as a whole."""
    if caller.is_guest and not guests:
        raise MeshCueError(Code.FORBIDDEN, "A guest cannot do this.", "Ask the person who invited you.")
    if needs == "viewer":
        return
    held = role_in(caller, project) if project else role_on_server(caller)
    if not (held and roles.includes(held, needs)):
        who = "an administrator" if needs == "admin" else "a reviewer"
        you = "you can only read" if held != "reviewer" else "you are a reviewer" if caller.person else "no agent is"
        raise MeshCueError(Code.FORBIDDEN, f"This needs {who}, and {you}.", "Ask an administrator.")
    if project and project.archived and needs == "reviewer":
        cause = f"The project {project.slug} is archived."
        raise MeshCueError(Code.CONFLICT, cause, "Ask its administrator to restore it, or use another project name.")


def visible_projects(caller: Caller) -> ProjectQuerySet:
    by_token, by_member = _bounds(caller)
    return _within(caller.token if by_token else None, caller.principal if by_member else None)


def _bounds(caller: Caller) -> tuple[bool, bool]:
    """Whether its token's projects limit what it sees, and whether a person's memberships do."""
    return caller.is_scoped, bool(caller.principal and not caller.principal.is_superuser)


def _within(token: Token | None, member: Person | None) -> ProjectQuerySet:
    projects = Project.objects.all()
    if token:
        projects = projects.filter(tokens=token)
    if member:
        projects = projects.filter(memberships__person=member)
    return projects


def role_in(caller: Caller, project: Project) -> Role | None:
    """In a project that `visible_projects` gave."""
    if not caller.principal or caller.principal.is_superuser:
        return _ceiling(caller)
    member = _role.first(caller.principal, project)
    return roles.least(member, _ceiling(caller)) if member else None


def role_on_server(caller: Caller) -> Role:
    # It allows uploads, and a guest who was only asked to look must not store files or have them parsed.
    if caller.is_guest and not Membership.objects.filter(person=caller.principal).exclude(role="viewer").exists():
        return "viewer"
    return roles.least(_ceiling(caller), "admin" if caller.reaches_every_project else "reviewer")


def _ceiling(caller: Caller) -> Role:
    return roles.least(caller.token.role) if caller.token else "admin"


def may(caller: Caller, project: Project, needs: Role) -> bool:
    return roles.includes(role_in(caller, project) or "", needs)


def may_create(caller: Caller, name: str) -> bool:
    return _may_create_some(caller) and not Project.objects.named(name).exists()


def _may_create_some(caller: Caller) -> bool:
    return not (caller.is_guest or caller.is_scoped) and role_on_server(caller) != "viewer"


def sees_all(caller: Caller, project_ids: Collection[int]) -> bool:
    return not project_ids or visible_projects(caller).filter(pk__in=project_ids).count() == len(set(project_ids))


def find_project(caller: Caller, name: str) -> Project | None:
    return _finder(*_bounds(caller)).first(slug(name), caller.token, caller.principal)


@cache
def _finder(by_token: bool, by_member: bool) -> Compiled[Project]:
    return Compiled(
        lambda wanted, token, member: (
            _within(token if by_token else None, member if by_member else None)
            .with_slug(wanted)
            .select_related("active")
            .order_by("pk")
        )
    )


def no_project(caller: Caller, name: str) -> MeshCueError:
    """The same whether the project is missing or someone else's."""
    recent = ", ".join(visible_projects(caller).order_by("-changed").values_list("slug", flat=True)[:10])
    remedy = f"Use one of: {recent}. `projects` lists them all." if recent else ""
    if _may_create_some(caller):
        remedy += " `open` with a `file` makes one, unless others on this server use that name."
    return MeshCueError(Code.NOT_FOUND, f"There is no project named {name}.", remedy.strip() or "Ask for access to it.")


def require_person(caller: Caller) -> Person:
    if not caller.person:
        raise MeshCueError(Code.FORBIDDEN, "Only a person can do this.", "Ask the reviewer to do it on the page.")
    return caller.person


def is_team_server() -> bool:
    return bool(_an_account())


def announce_change() -> None:
    """In the transaction that takes access away, so that open sockets and waits ask again at once."""
    hints.send_on_commit(hints.ACCESS_GROUP, {"type": "hint.access"})
