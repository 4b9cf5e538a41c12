"""Bearer tokens. Only their hashes are stored."""

import hashlib
import secrets

from meshcue.contract.names import slug
from models3d.writing import writing
from reviews.models import Person, Project, Token


def digest(secret: str) -> str:
    # The secrets are long and random, so a slow password hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()


def find(secret: str) -> Token | None:
    return Token.objects.select_related("person").filter(digest=digest(secret)).first()


def create(name: str, *, reviewer: bool, project: str | None) -> str:
    secret = f"mc_{secrets.token_urlsafe(32)}"
    with writing():
        token = Token(name=name, digest=digest(secret))
        if reviewer:
            token.person = Person.objects.get_or_create(username=name, defaults={"name": name, "password": "!"})[0]
        if project:
            token.project = Project.objects.get_or_create(slug=slug(project), defaults={"title": project})[0]
        token.save()
    return secret


def register_local(secret: str) -> None:
    with writing():
        Token.objects.update_or_create(is_local=True, defaults={"name": "agent", "digest": digest(secret)})
