"""Single-use links, and spending those that admit a person. `accounts` spends those that make an account."""

import getpass
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from meshcue.contract import roles
from meshcue.contract.roles import Role
from models3d.writing import writing
from reviews.activity import events
from reviews.models import Invite, Membership, Person, Project
from reviews.people import access
from reviews.people.callers import Caller, caller_by, told_apart
from reviews.people.tokens import digest

Kind = Invite.Kind
ACCOUNT_KINDS = (Kind.ACCOUNT, Kind.SETUP)


@dataclass(frozen=True)
class Link:
    path: str
    expires: datetime


def create(
    caller: Caller | None,
    project: Project | None,
    *,
    name: str = "",
    role: Role = "reviewer",
    kind: Invite.Kind = Kind.PROJECT,
    person: Person | None = None,
) -> Link:
    """In a transaction. There is no caller for a command on the server's machine."""
    secret = secrets.token_urlsafe(24)
    invite = Invite.objects.create(
        digest=digest(secret),
        project=project,
        name=name,
        kind=kind,
        role=role,
        person=person,
        maker=caller.signature_in(project) if caller else "the server",
        maker_reference=caller.reference if caller else "",
        expires=timezone.now() + _lifetime(kind, person),
    )
    if project and kind == Kind.PROJECT:
        events.record(project, "invited", caller, name=name, role=role, invited_by=invite.maker)
    return Link(f"/join/{secret}", invite.expires)


def _lifetime(kind: Invite.Kind, person: Person | None) -> timedelta:
    if kind == Kind.DEVICE:
        return timedelta(minutes=10)
    return timedelta(days=1 if kind == Kind.SETUP or (person and person.has_account) else 7)


def find(secret: str) -> Invite | None:
    return Invite.objects.select_related("project", "person").filter(digest=digest(secret)).first()


def admits_local_person() -> bool:
    """Otherwise the local token's links, which any agent on the machine can make, admit only guests."""
    return not (settings.PUBLIC_URL or access.is_team_server())


def is_from_local_token(invite: Invite) -> bool:
    return invite.kind == Kind.LOCAL or (invite.kind == Kind.DEVICE and invite.maker_reference.startswith("token:"))


def is_for_local_person(invite: Invite) -> bool:
    return is_from_local_token(invite) and admits_local_person()


def signs_in_maker(invite: Invite) -> Person | None:
    maker = caller_by(invite.maker_reference) if invite.kind == Kind.DEVICE else None
    return maker.person if maker and not maker.token else None


def granted_role(invite: Invite) -> Role | None:
    """What it gives if it is spent now, which is no more than its maker still has. None once it is worth nothing."""
    if invite.used_by_id is not None or invite.expires <= timezone.now():
        return None
    if (invite.kind == Kind.SETUP and access.is_team_server()) or (invite.person and not invite.person.is_active):
        return None
    offered = roles.least(invite.role)
    if not invite.maker_reference:
        return offered
    if not (maker := caller_by(invite.maker_reference)):
        return None
    if invite.kind == Kind.ACCOUNT:
        return offered if access.role_on_server(maker) == "admin" else None
    if signs_in_maker(invite) or is_for_local_person(invite):
        return offered
    if maker.is_guest or not (invite.project and access.sees_all(maker, [invite.project.pk])):
        return None
    return roles.least(offered, access.role_in(maker, invite.project) or "viewer")


def take(invite: Invite) -> Role | None:
    """In a transaction that goes on to `spend` it: its role, or None if someone else was quicker."""
    if not (current := Invite.objects.select_for_update().filter(pk=invite.pk).first()):
        return None
    return granted_role(current)


def spend(invite: Invite, person: Person) -> None:
    invite.used_by = person
    invite.save(update_fields=("used_by",))


def known_person(invite: Invite, visitor: Person | None) -> Person | None:
    """Whom it admits without asking for a name."""
    return signs_in_maker(invite) or (visitor if visitor and visitor.has_account else None)


def suggested_name(invite: Invite, visitor: Person | None) -> str:
    if not is_for_local_person(invite):
        return invite.name or (visitor.name if visitor else "")
    if known := Person.objects.filter(is_local=True).first():
        return known.name
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user can be nameless
        return ""


def redeem(invite: Invite, name: str, visitor: Person | None) -> Person | None:
    """Who is admitted, if anyone."""
    with writing():
        if invite.kind in ACCOUNT_KINDS or not (role := take(invite)):
            return None
        if is_for_local_person(invite):
            person = Person.objects.filter(is_local=True).first() or _new_person(name, local=True)
            person.name = name
            person.save(update_fields=("name",))
        elif known := known_person(invite, visitor):
            person = known
        else:
            person = _guest_named(name, visitor)
        if invite.project and not signs_in_maker(invite):
            _join(person, invite.project, roles.least(role, "reviewer") if person.is_guest else role, invite.maker)
        spend(invite, person)
    return person


def _guest_named(typed: str, visitor: Person | None) -> Person:
    """A name is only a name: it never signs anyone in as an existing person."""
    name = told_apart(typed, "guest")
    if not (visitor and visitor.is_guest and visitor.name in (typed, name)):
        return _new_person(name, local=False)
    # An account holder may have taken their name since they last came.
    visitor.name = name
    visitor.save(update_fields=("name",))
    return visitor


def _join(person: Person, project: Project, role: Role, invited_by: str) -> None:
    given = {"role": role, "invited_by": invited_by}
    membership, _ = Membership.objects.get_or_create(person=person, project=project, defaults=given)
    if not roles.includes(membership.role, role):
        Membership.objects.filter(pk=membership.pk).update(**given)
    events.record(project, "joined", Caller(person), role=role, invited_by=invited_by)


def _new_person(name: str, *, local: bool) -> Person:
    username = f"{'local' if local else 'guest'}-{secrets.token_hex(6)}"
    return Person.objects.create_user(username, name=name, is_local=local, is_staff=local, is_superuser=local)
