"""Requests made up from the OpenAPI document get no 5xx, and no answer outside that document."""

import os

import pytest
import schemathesis
from hypothesis import HealthCheck, Phase, assume, given, seed, settings
from hypothesis import strategies as st
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import content_type_conformance, response_schema_conformance

from meshcue.contract import catalogue
from tests.servers import Server
from tests.stl_builder import box

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "6"))
SEED = int(os.environ.get("FUZZ_SEED", "1"))
OTHER_ROUTES = ("upload", "display", "thumbnail", "validate_file", "search_all")
CHECKS = (not_a_server_error, content_type_conformance, response_schema_conformance)


@pytest.fixture(scope="module")
def api(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("home"), MESHCUE_LAN_ADDRESS="127.0.0.2").start()
    admin = server.rest("administrator", "--admin")
    for project in ("gearbox", "spare"):
        admin.open(project=project, file=[admin.upload(box(), "box.stl")])
    admin.mark(project="gearbox", point=(5, 5, 10), note="Thicker")
    admin.submit(project="gearbox")
    admin.open(project="gearbox", file=[admin.upload(box(12), "box.stl")])
    schema = schemathesis.openapi.from_url(f"{server.url}/api/v1/openapi.json")
    yield {found.ok().definition.raw["operationId"]: found.ok() for found in schema.get_all_operations()}, admin
    server.stop()


def make_it_land(case, name, data):
    """Names that exist, so that most requests get past the lookups; and nothing that waits or calls out."""
    real = {"project": "spare" if name == "edit_project" else "gearbox", "mark": "A", "version": "v2", "against": "v1"}
    for fields in (case.path_parameters, case.query, case.body):
        if isinstance(fields, dict):
            if data.draw(st.integers(0, 9)) < 9:
                fields.update({field: value for field, value in real.items() if field in fields})
            if name == "add_webhook" and "address" in fields:
                fields["address"] = f"{case.operation.schema.get_base_url().removesuffix('/')}/healthz"
    assume(name != "batch" or "add_webhook" not in repr(case.body))
    if name in ("wait", "approval"):
        case.query = (case.query or {}) | {"timeout": 0}
    if name == "await_proposal":
        case.body = (case.body if isinstance(case.body, dict) else {}) | {"timeout": 0}


@pytest.mark.parametrize("name", [*catalogue.NAMES, *OTHER_ROUTES])
def test_made_up_requests_get_documented_answers(api, name):
    operations, admin = api
    strategies = [operations[name].as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

    @seed(SEED)
    @settings(
        max_examples=EXAMPLES,
        deadline=None,
        database=None,
        phases=[Phase.generate],
        suppress_health_check=list(HealthCheck),
    )
    @given(st.one_of(strategies), st.data())
    def send(case, data):
        make_it_land(case, name, data)
        case.call_and_validate(headers=admin.headers, checks=list(CHECKS))

    send()
