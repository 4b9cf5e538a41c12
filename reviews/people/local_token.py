"""The token in a data folder's file. Each web process of a team has a folder, and so a token, of its own."""

from django.conf import settings

from meshcue.home import Home
from models3d.writing import writing
from reviews.models import Token
from reviews.people.tokens import digest


def register(home: Home, secret: str) -> None:
    """A new secret takes over the row of this folder's last one, which stops working."""
    noted = home.path / "token.digest"
    last = noted.read_text(encoding="utf-8") if noted.exists() else ""
    local = Token.objects.filter(is_local=True).order_by("pk")
    with writing():
        token = local.filter(digest__in=[digest(secret), last]).first()
        if not settings.ON_POSTGRES:
            token = token or local.first()
        token = token or Token(is_local=True, name="agent")
        token.digest = digest(secret)
        token.save()
    if last != token.digest:
        home.write(noted.name, token.digest)
