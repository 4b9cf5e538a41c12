"""A REST route for every operation in the catalogue."""

from collections.abc import Callable
from functools import partial
from inspect import Parameter, Signature
from typing import Any

from django.http import HttpRequest, HttpResponse

from api import downloads, errors, files, local, thumbnails
from api.auth import TokenOrSession, caller_of
from api.call import Call
from api.dispatch import Dispatch, Waiting
from api.openapi import ContractAPI
from api.requests import fields_of
from api.serving import Later
from meshcue import __version__, logs
from meshcue.contract.catalogue import operations
from meshcue.contract.operation import Operation, parse
from reviews.activity.receipts import Once
from reviews.people import addresses

api = ContractAPI(title="MeshCue", version=__version__, auth=TokenOrSession(), docs_url=None, urls_namespace="api")
for handled in list(api._exception_handlers):
    api.add_exception_handler(handled, errors.respond)  # type: ignore[arg-type]


async def _awaited(waiting: Waiting) -> HttpResponse:
    status, body = await waiting()
    return errors.json_response(body, status)


def _view(operation: Operation[Any, Any], path_fields: list[str]) -> Callable[..., HttpResponse]:
    def view(request: HttpRequest, **path: str) -> HttpResponse:
        caller = caller_of(request)
        logs.note(route=operation.name, caller=caller.reference)
        given = parse(operation.input, fields_of(request, path, has_body=operation.has_body))
        key = request.headers.get("Idempotency-Key")
        dispatch = Dispatch(operation, given, Once.of(caller, key, operation.name, given) if key else None)
        call = Call(
            caller,
            addresses.origin_of(request),
            addresses.public_origin_of(request),
            idempotency_key=key or "",
            session_key=None if caller.token else request.session.session_key,
        )
        begun = dispatch.begin_encoded(call, patient="respond-async" not in request.headers.get("Prefer", ""))
        return errors.json_response(begun) if isinstance(begun, bytes) else Later(partial(_awaited, begun))

    # Ninja reads the path's fields from the signature.
    fields = [Parameter(name, Parameter.KEYWORD_ONLY, annotation=str) for name in path_fields]
    vars(view)["__signature__"] = Signature([Parameter("request", Parameter.POSITIONAL_ONLY), *fields])
    return view


for declared in operations():
    for route in declared.routes:
        api.default_router.add_api_operation(
            route.path,
            [route.method],
            _view(declared, route.path_fields),
            operation_id=route.name,
            url_name=route.name,
            summary=route.summary,
            description=route.description,
        )
api.add_router("", files.router)
api.add_router("", downloads.router)
api.add_router("", thumbnails.router)
api.add_router("/local", local.router)
