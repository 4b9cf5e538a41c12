"""The OpenAPI document's parameters and schemas, from the contract.

The contract parses input itself, with the same messages in every client, so Ninja cannot learn it from a signature.
"""

from collections.abc import Sequence
from typing import Any

from ninja import NinjaAPI
from ninja.openapi.schema import REF_TEMPLATE, OpenAPISchema
from pydantic.json_schema import models_json_schema

from meshcue.contract import socket
from meshcue.contract.catalogue import operations
from meshcue.contract.errors import Failure
from meshcue.contract.files.display import DisplayManifest
from meshcue.contract.files.uploads import UploadAnswer
from meshcue.contract.jobs import JobAnswer
from meshcue.contract.message import Message
from meshcue.contract.operation import OWNER_HEADER, WORKSPACE_HEADER, Input, Operation
from meshcue.contract.schemas import input_schema

Json = dict[str, Any]
_OTHER_MESSAGES = (Failure, UploadAnswer, DisplayManifest, *socket.MESSAGES)
_HEADERS = (
    "Optional headers: `Idempotency-Key` applies a write once. `Prefer: respond-async` makes a long operation answer "
    f"with its job at once. `{OWNER_HEADER}` and `{WORKSPACE_HEADER}`, percent-encoded, tell apart agents that share "
    "a token."
)


class ContractAPI(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> OpenAPISchema:
        # Only now, because building every operation's schema would slow the server's start by a fifth.
        declared = {route.name: route for operation in operations() for route in operation.routes}
        for bound in self._get_bound_routers():
            for view in bound.path_operations.values():
                for route in view.operations:
                    if route.operation_id in declared:
                        route.openapi_extra = describe_input(declared[route.operation_id])
        document = super().get_openapi_schema(**options)
        messages: list[Any] = [*(operation.answer for operation in operations()), *_OTHER_MESSAGES]
        _, schemas = models_json_schema([(message, "serialization") for message in messages], ref_template=REF_TEMPLATE)
        document["components"]["schemas"].update(schemas["$defs"])
        document["info"]["description"] = _HEADERS
        return document


def describe_input(operation: Operation[Any, Any]) -> Json:
    described = describe_route(operation.input, operation.answer, operation.path_fields, has_body=operation.has_body)
    if operation.long:
        described["responses"][202] = _response("Still running: follow it with `job`.", JobAnswer)
    return described


def describe_route(
    model: type[Input], answer: type[Message] | None, path_fields: Sequence[str] = (), *, has_body: bool = False
) -> Json:
    schema = input_schema(model)
    required = schema.pop("required", [])
    fields = schema["properties"] = {
        name: field for name, field in schema["properties"].items() if name not in path_fields
    }
    in_query = {} if has_body else fields
    parameters = [
        {"name": name, "in": "query", "required": name in required, "schema": field} for name, field in in_query.items()
    ]
    responses: dict[int | str, Json] = {"default": _response("A failure.", Failure)}
    if answer:
        responses[200] = _response("OK", answer)
    described = {"parameters": parameters, "responses": responses}
    if has_body:
        if in_body := [name for name in required if name in fields]:
            schema["required"] = in_body
        described["requestBody"] = {"required": bool(in_body), "content": {"application/json": {"schema": schema}}}
    return described


def _response(description: str, message: type[Message]) -> Json:
    schema = {"$ref": REF_TEMPLATE.format(model=message.__name__)}
    return {"description": description, "content": {"application/json": {"schema": schema}}}
