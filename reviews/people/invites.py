"""Single-use links that admit a person."""

import getpass
import secrets
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from meshcue.contract.roles import Role
from models3d.writing import writing
from reviews.activity import events
from reviews.models import Invite, Membership, Person, Project
from reviews.people import access
from reviews.people.callers import Caller
from reviews.people.tokens import digest

_LIFETIME = timedelta(days=7)


@dataclass(frozen=True)
class Link:
    path: str
    expires: datetime


def create(
    caller: Caller,
    project: Project | None,
    *,
    name: str = "",
    role: Role = "reviewer",
    kind: Invite.Kind = Invite.Kind.PROJECT,
) -> Link:
    secret = secrets.token_urlsafe(24)
    invite = Invite.objects.create(
        digest=digest(secret),
        project=project,
        name=name,
        kind=kind,
        role=role,
        maker=caller.signature_in(project),
        maker_reference=caller.reference,
        expires=timezone.now() + _LIFETIME,
    )
    return Link(f"/join/{secret}", invite.expires)


def admits_local_person() -> bool:
    return not (settings.PUBLIC_URL or access.is_team_server())


def find(secret: str) -> Invite | None:
    return Invite.objects.select_related("project").filter(digest=digest(secret)).first()


def is_open(invite: Invite) -> bool:
    return invite.used_by_id is None and invite.expires > timezone.now()


def suggested_name(invite: Invite, visitor: Person | None) -> str:
    if invite.kind != Invite.Kind.LOCAL:
        return invite.name or (visitor.name if visitor else "")
    if known := Person.objects.filter(is_local=True).first():
        return known.name
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # a container's user can be nameless
        return ""


def redeem(invite: Invite, name: str, visitor: Person | None) -> Person | None:
    """Who is admitted, or None if someone else was quicker."""
    with writing():
        invite.refresh_from_db(from_queryset=Invite.objects.select_for_update())
        if not is_open(invite):
            return None
        if invite.kind == Invite.Kind.LOCAL:
            person = Person.objects.filter(is_local=True).first() or _new_person(name, local=True)
            person.name = name
            person.save(update_fields=("name",))
        else:
            # A name is only a name: it never signs anyone in as an existing person.
            person = visitor if visitor and visitor.name == name else _new_person(name, local=False)
        if invite.project:
            Membership.objects.get_or_create(
                person=person, project=invite.project, defaults={"role": invite.role, "invited_by": invite.maker}
            )
            events.record(invite.project, "joined", Caller(person))
        invite.used_by = person
        invite.save(update_fields=("used_by",))
    return person


def _new_person(name: str, *, local: bool) -> Person:
    username = f"{'local' if local else 'guest'}-{secrets.token_hex(6)}"
    return Person.objects.create_user(username, name=name, is_local=local, is_staff=local, is_superuser=local)
