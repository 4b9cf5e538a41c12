"""The whole server as an ASGI application."""

import asyncio
import os
import re
from typing import Any
from urllib.parse import quote, unquote

from channels.auth import AuthMiddlewareStack
from channels.routing import URLRouter
from django.core.asgi import get_asgi_application
from django.urls import re_path

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "meshcue.settings")
_django = get_asgi_application()

from api import mcp, observing, serving  # noqa: E402
from api.requests import ENCODED_SLASH  # noqa: E402
from api.socket import ProjectSocket  # noqa: E402
from reviews.activity import hints  # noqa: E402

# Any other path reaches the socket too, which refuses it as an unknown project.
_socket: Any = ProjectSocket.as_asgi()
_socket_routes: list[Any] = [re_path(r"^(?:ws/projects/(?P<project>[^/]+)$)?", _socket)]
_sockets: Any = AuthMiddlewareStack(URLRouter(_socket_routes))
_api = serving.Handler()


async def _pages(scope: Any, receive: Any, send: Any) -> None:
    # Daphne cancels this ten seconds after the caller has gone, and Django would then never return its connection.
    await asyncio.shield(_django(scope, receive, send))


async def application(scope: Any, receive: Any, send: Any) -> None:
    hints.use_loop(asyncio.get_running_loop())
    # ASGI decodes %2F before routing, which would cut a project's name such as `projects/sample` in two.
    scope["path"] = unquote(re.sub("(?i)%2f", quote(ENCODED_SLASH), scope["raw_path"].decode()))
    if scope["type"] != "http":
        await _sockets(scope, receive, send)
        return
    handler = _api if serving.takes(scope["path"]) else mcp.endpoint if scope["path"] in ("/mcp", "/mcp/") else _pages
    await observing.observed(handler, scope, receive, send)
