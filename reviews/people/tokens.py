"""Bearer tokens. Only their hashes are stored."""

import hashlib
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils import timezone

from meshcue.contract.names import slug
from meshcue.contract.roles import Role
from models3d import room
from models3d.compiled import Compiled
from models3d.writing import writing
from reviews.models import Person, Project, Token
from reviews.models.access import username_as_stored
from reviews.people import access

# `last_used` is this coarse, which spares a synced write a request.
_USE_STEP = timedelta(minutes=1)
_valid = Compiled(lambda key, now: Token.objects.valid(now).select_related("person", "creator").filter(digest=key))


def digest(secret: str) -> str:
    # The secrets are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def use(secret: str) -> Token | None:
    token = _valid.first(digest(secret), timezone.now())
    if token and (not token.last_used or timezone.now() - token.last_used > _USE_STEP):
        with room.unless_full(), writing(f"token {token.pk}"):
            Token.objects.filter(pk=token.pk).update(last_used=timezone.now())
    return token


def create(
    name: str,
    *,
    creator: Person | None,
    person: Person | None = None,
    role: Role = "reviewer",
    projects: Sequence[Project] | None = None,
    expires: datetime | None = None,
) -> str:
    """The secret, which is not kept. Without `projects`, it reaches all that its creator does, now and later."""
    secret = f"mc_{secrets.token_urlsafe(32)}"
    with writing():
        token = Token.objects.create(
            name=name,
            digest=digest(secret),
            creator=creator,
            person=person,
            role=role,
            is_scoped=projects is not None,
            expires=expires,
        )
        token.projects.set(projects or [])
    return secret


def create_on_machine(name: str, *, as_person: bool, role: Role, project: str | None) -> str:
    """Whoever can run commands on the data folder has all of it, so nobody bounds this token."""
    with writing():
        scope = [_project_named(project)] if project else None
        return create(name, creator=None, person=_person_named(name) if as_person else None, role=role, projects=scope)


def _project_named(name: str) -> Project:
    return Project.objects.named(name).first() or Project.objects.create(slug=slug(name), title=name)


def _person_named(name: str) -> Person:
    if holder := Person.objects.filter(has_account=True, username=username_as_stored(name)).first():
        return holder
    # No account can have a colon in its user name, so none is ever taken over or kept from being made.
    return Person.objects.get_or_create(username=f"token:{name}", defaults={"name": name, "password": "!"})[0]


def revoke(token: Token) -> None:
    with writing():
        Token.objects.filter(pk=token.pk, revoked=None).update(revoked=timezone.now())
        access.announce_change()
