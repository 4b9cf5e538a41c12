"""Who is calling, and what they may see and do."""

from dataclasses import dataclass
from itertools import count
from pathlib import PureWindowsPath

from django.db.models import QuerySet

from meshcue.contract import presence
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import slug
from reviews.models import Person, Project, Token


@dataclass(frozen=True)
class Caller:
    """A person with a session, a person with a token, or an agent with a token."""

    person: Person | None = None
    token: Token | None = None
    owner_name: str = ""
    workspace: str = ""

    @property
    def key(self) -> str:
        return f"person:{self.person.pk}" if self.person else f"token:{self.token.pk if self.token else ''}"

    @property
    def reference(self) -> str:
        """Names the credential, where `key` names who holds it."""
        return f"token:{self.token.pk}" if self.token else self.key

    @property
    def name(self) -> str:
        return str(self.person or self.token)

    @property
    def holds_local_token(self) -> bool:
        return bool(self.token and self.token.is_local)

    @property
    def reaches_every_project(self) -> bool:
        return self.token.project_id is None if self.token else bool(self.person and self.person.is_superuser)

    def name_in(self, project: Project) -> str:
        return project.agent_name if self.owns(project) else self.name

    def owns(self, project: Project) -> bool:
        if self.person or not self.token:
            return False
        if self.owner_name or project.owner_name:
            return self.owner_name == project.owner_name
        # A bare REST call names no workspace, and is then known by its token alone.
        workspaces = {self.workspace, project.owner_workspace} - {""}
        return self.token.pk == project.owner_token_id and len(workspaces) < 2

    def acts_as_owner(self, project: Project) -> bool:
        """Any agent does, in a project that has none."""
        return self.owns(project) or not (self.person or project.owner_name or project.owner_token_id)

    def describe(self) -> presence.Caller:
        return presence.Caller(name=self.name, kind="person" if self.person else "agent")


def caller_by(reference: str) -> Caller | None:
    """None once that token or person is gone."""
    kind, _, number = reference.partition(":")
    if kind == "person":
        person = Person.objects.filter(pk=number, is_active=True).first()
        return Caller(person) if person else None
    token = Token.objects.select_related("person").filter(pk=number).first()
    return Caller(token.person, token) if token else None


def visible_projects(caller: Caller) -> QuerySet[Project]:
    if caller.reaches_every_project:
        return Project.objects.all()
    if caller.token:
        return Project.objects.filter(pk=caller.token.project_id or 0)
    return Project.objects.filter(memberships__person=caller.person)


def find_project(caller: Caller, name: str) -> Project | None:
    return visible_projects(caller).filter(slug=slug(name)).first()


def no_project(caller: Caller, name: str) -> MeshCueError:
    """The same whether the project is missing or someone else's."""
    recent = ", ".join(visible_projects(caller).order_by("-changed").values_list("slug", flat=True)[:10])
    remedy = f"Use one of: {recent}. `projects` lists them all." if recent else "`open` with a `file` makes one."
    return MeshCueError(Code.NOT_FOUND, f"There is no project named {name}.", remedy)


def require_person(caller: Caller) -> Person:
    if not caller.person:
        raise MeshCueError(Code.FORBIDDEN, "Only a person can do this.", "Ask the reviewer to do it on the page.")
    return caller.person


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
