"""Who is calling."""

from dataclasses import dataclass, replace

from django.db.models import Q
from django.utils import timezone

from meshcue.contract import limits, presence
from meshcue.contract.errors import Code, MeshCueError
from models3d.compiled import Compiled
from reviews.models import Person, Project, Token
from reviews.people import look_alikes
from reviews.people.signed_in import active_person

_valid = Compiled(lambda key, now: Token.objects.valid(now).select_related("person", "creator").filter(pk=key))

_known_names = Compiled(
    lambda: Person.objects.filter(Q(has_account=True) | Q(is_local=True)).values_list("name", flat=True)
)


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
    def principal(self) -> Person | None:
        """Whose memberships bound this caller. None for a token made on the server's machine."""
        return self.token.creator if self.token else self.person

    @property
    def holds_local_token(self) -> bool:
        return bool(self.token and self.token.is_local)

    @property
    def is_guest(self) -> bool:
        return bool(self.principal and self.principal.is_guest)

    @property
    def is_scoped(self) -> bool:
        return bool(self.token and self.token.is_scoped)

    @property
    def reaches_every_project(self) -> bool:
        return not self.is_scoped and (not self.principal or self.principal.is_superuser)

    def name_in(self, project: Project) -> str:
        """Whoever makes or holds an agent's token chooses its name, so one that is a person's says that it is not."""
        name = project.agent_name if self.owns(project) else self.name
        return name if self.person else told_apart(name, "agent")

    def signature_in(self, project: Project | None) -> str:
        """For the record. An agent picks its own name, so this adds the token and who answers for it."""
        if self.person or not self.token:
            return self.name
        shown = self.name_in(project) if project else self.name
        return f"{shown} (token {self.token} of {self.token.creator or 'the server'})"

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
        return presence.Caller(name=self.name, kind="person" if self.person else "agent", guest=self.is_guest or None)

    def afresh(self) -> "Caller":
        """As the database has them now, for a call that has waited or worked since it was let in."""
        if not (current := caller_by(self.reference)):
            raise MeshCueError(Code.UNAUTHENTICATED, "Your access has been withdrawn.", "Ask for a new token or link.")
        return replace(self, person=current.person, token=current.token)


def told_apart(name: str, kind: str) -> str:
    """With `kind` after it, if it looks like the name of an account holder or of the person at this computer."""
    name = look_alikes.in_reading_order(name)
    is_taken = any(look_alikes.look_alike(name, other) for other in _known_names())
    return f"{name[: limits.NAME_CHARACTERS - len(kind) - 3]} ({kind})" if is_taken else name


def caller_by(reference: str) -> Caller | None:
    """None once that token or person is gone."""
    kind, _, number = reference.partition(":")
    if kind == "person":
        person = active_person.first(int(number))
        return Caller(person) if person else None
    token = _valid.first(int(number), timezone.now())
    return Caller(token.person, token) if token else None
