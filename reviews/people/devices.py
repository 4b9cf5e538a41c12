"""Open on phone: a link that signs the same person in on another device, at an address which that device can reach."""

from urllib.parse import urlsplit

from meshcue.contract.errors import Code, MeshCueError
from meshcue.lan import listener
from reviews.models import Invite, Person, Project
from reviews.people import access, invites
from reviews.people.callers import Caller


def make_link(caller: Caller, project: Project | None) -> invites.Link:
    """In a transaction. No token gets one for an account: a session has none of a token's limits."""
    if caller.holds_local_token:
        if not (project or invites.admits_local_person()):
            cause = "On a team server, the local token's link admits a guest to one project."
            raise MeshCueError(Code.INVALID_INPUT, cause, "Give `project`.")
    elif caller.token or not caller.person:
        cause = "A token cannot be exchanged for a sign-in link."
        raise MeshCueError(Code.FORBIDDEN, cause, "Use Open on phone on the page, or `invite`.")
    elif not Person.objects.select_for_update().filter(pk=caller.person.pk, password=caller.person.password):
        # They got an account or a new password while this request was under way, which ended its session.
        raise MeshCueError(Code.UNAUTHENTICATED, "You are signed out.", "Sign in again.")
    return invites.create(caller, project, kind=Invite.Kind.DEVICE)


def reachable_origin(caller: Caller, public_origin: str) -> str:
    """Adds the listener when other devices have no other way in."""
    given = urlsplit(public_origin)
    is_reachable = given.scheme == "https" or given.hostname not in ("127.0.0.1", "localhost", "::1")
    if is_reachable and given.hostname != listener.address:
        return public_origin
    if not listener.is_on:
        _require_keeper(caller)
    return f"http://{listener.turn_on()}:{listener.port}"


def stop_listening(caller: Caller) -> None:
    _require_keeper(caller)
    listener.turn_off()


def _require_keeper(caller: Caller) -> None:
    if not (access.role_on_server(caller) == "admin" or (caller.holds_local_token and invites.admits_local_person())):
        cause = "Only an administrator can open this server to the network, or close it."
        raise MeshCueError(Code.FORBIDDEN, cause, "Ask the person who runs it to use Open on phone.")
