"""From a request's path, query and body to an operation's input."""

from collections.abc import Mapping
from typing import Any

from django.http import HttpRequest
from pydantic_core import from_json

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.names import slug

# Stands in for %2F while a path is routed. It is a noncharacter, so no name holds it.
ENCODED_SLASH = "\ufdd0"


def fields_of(request: HttpRequest, path: Mapping[str, str], *, has_body: bool) -> dict[str, Any]:
    query = {name: values[0] if len(values) == 1 else values for name, values in request.GET.lists()}
    from_path = {name: value.replace(ENCODED_SLASH, "/") for name, value in path.items()}
    given = query | (_body(request) if has_body and request.body.strip() else {})
    for name, value in from_path.items():
        if given.get(name) is not None and slug(str(given[name])) != slug(value):
            cause = f"`{name}` is {value} in the path, but the request also gives {given[name]}."
            raise MeshCueError(Code.INVALID_INPUT, cause, "Give it in the path only.")
    return given | from_path


def _body(request: HttpRequest) -> dict[str, Any]:
    try:
        body = from_json(request.body.decode("utf-8-sig"))
    except ValueError as error:
        raise MeshCueError(Code.INVALID_INPUT, f"The body is not JSON in UTF-8: {error}.", "Mend it.") from None
    if not isinstance(body, dict):
        raise MeshCueError(Code.INVALID_INPUT, "The body is not a JSON object.", "Send the fields as an object.")
    return body
