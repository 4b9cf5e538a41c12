import json
import re
import socket

import pytest
from jsonschema import validate

from meshcue.contract import catalogue
from tests.servers import refused
from tests.stl_builder import box


def test_the_openapi_document_holds_every_operation_and_describes_real_answers(review, agent):
    document = agent.json("GET", "/openapi.json")
    routes = {route["operationId"]: route for path in document["paths"].values() for route in path.values()}
    assert set(routes) == {*catalogue.NAMES, "validate_file", "search_all", "upload", "display", "thumbnail"}
    assert set(re.findall(r'"#/components/schemas/(\w+)"', json.dumps(document))) <= set(
        document["components"]["schemas"]
    )
    answers = {"open": review.publish(), "wait": review.agent.wait(timeout=0), "mark": {"mark": review.pin()}}
    answers |= {"submit": review.person.submit(), "read": review.agent.read(), "status": review.agent.status()}
    for name, answer in answers.items():
        schema = routes[name]["responses"]["200"]["content"]["application/json"]["schema"]
        validate(answer, schema | {"components": document["components"]})


@pytest.mark.parametrize(
    ("method", "path", "body", "code", "status"),
    [
        ("GET", "/nothing", None, "NOT_FOUND", 404),
        ("POST", "/nothing", None, "NOT_FOUND", 404),
        ("PUT", "/server", None, "METHOD_NOT_ALLOWED", 405),
        ("GET", "/server?colour=red", None, "INVALID_INPUT", 422),
        ("POST", "/prechecks", b"{", "INVALID_INPUT", 422),
        ("POST", "/prechecks", b"[]", "INVALID_INPUT", 422),
        ("POST", "/prechecks", b"\xff", "INVALID_INPUT", 422),
        ("POST", "/prechecks", b"[" * 100_000, "INVALID_INPUT", 422),
        ("POST", "/uploads", b"no name", "INVALID_INPUT", 422),
        ("POST", f"/uploads?name=a.stl&sha256={'0' * 64}", b"other bytes", "CONFLICT", 409),
    ],
    ids=range(10),
)
def test_every_failure_has_the_contracts_form(agent, method, path, body, code, status):
    with refused(code, status):
        agent.json(method, path, body)


def test_a_file_can_be_uploaded_raw_chunked_or_as_a_form(agent):
    head = b'--x\r\nContent-Disposition: form-data; name="file"; filename="box.stl"\r\n\r\n'
    form = agent.json(
        "POST", "/uploads", head + box() + b"\r\n--x--\r\n", {"Content-Type": "multipart/form-data; boundary=x"}
    )
    assert form["upload"]["id"] == agent.upload(box(), "box.stl") == agent.upload(iter([box()]), "box.stl")


def test_a_body_past_the_limit_is_refused_at_its_headers(agent):
    with refused("MODEL_LIMIT", 413):
        agent.json("POST", "/uploads?name=huge.stl", None, {"Content-Length": str(2**31)})
    with refused("REQUEST_TOO_LARGE", 413):
        agent.json("POST", "/prechecks", None, {"Content-Length": str(2**25), "Expect": "100-continue"})


def test_an_address_and_a_header_may_hold_utf8_as_curl_sends_it(server, agent, project):
    head = f"POST /api/v1/uploads?name=支架.stl HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer {agent.token}\r\n"
    with socket.create_connection(("127.0.0.1", server.port), timeout=30) as connection:
        connection.sendall(f"{head}Content-Length: {len(box())}\r\n\r\n".encode() + box())
        with connection.makefile("rb") as response:
            upload = json.loads(response.read().partition(b"\r\n\r\n")[2])["upload"]
    assert upload["name"] == "支架.stl"
    agent.having({"MeshCue-Owner": "Zoë".encode()}).open(project=project, file=[upload["id"]])
    assert agent.having({"MeshCue-Owner": "Zo%C3%AB"}).retain(project=project, keep=1)["shown"] == ["v1"]


def test_a_body_cannot_name_another_project_than_the_path(review, agent):
    review.publish()
    path = f"/projects/{review.project}/marks"
    with refused("INVALID_INPUT", 422, saying="elsewhere"):
        agent.json("POST", path, json.dumps({"project": "elsewhere", "point": [5, 5, 10]}))
    assert agent.json("POST", path, json.dumps({"project": review.project.upper(), "point": [5, 5, 10]}))["mark"]
