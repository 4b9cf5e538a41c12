"""What every template gets: the built page's files, and the name of the OpenID Connect provider."""

import json
from functools import cache
from pathlib import Path

from django.conf import settings
from django.http import HttpRequest

_MANIFEST = Path(__file__).parents[1] / "static" / "page" / "manifest.json"


def context(request: HttpRequest) -> dict[str, object]:
    return {
        "bundle": lambda: _files(_MANIFEST.stat().st_mtime),
        "provider": settings.OIDC_NAME if settings.OIDC_ISSUER else "",
    }


@cache
def _files(built: float) -> dict[str, object]:
    manifest = json.loads(_MANIFEST.read_bytes())
    app = manifest["src/main.tsx"]
    root = f"{settings.STATIC_URL}page/"
    return {
        "icon": f"{root}icon.svg",
        "script": root + app["file"],
        "viewer_script": root + manifest["src/bindings/stage.ts"]["file"],
        "styles": [root + name for name in app.get("css", [])],
        "plain_script": f"{settings.STATIC_URL}reviews/plain.js",
        "plain_style": root + manifest["src/plain.css"]["file"],
    }
