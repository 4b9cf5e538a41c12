"""Walks every operation and route as each kind of caller."""

import json
import re
import subprocess
import sys

import pytest
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from meshcue.contract import catalogue
from tests.access import table
from tests.servers import RefusedError, Server
from tests.stl_builder import box
from tests.teams import Team

PROJECT = "gearbox"
# In place of an example that would wait, reach another host, or change what later rows rely on.
HARMLESS = {
    "add_webhook": {"address": "no address"},
    "approval": {"version": "v1"},
    "batch": {"calls": [{"operation": "status"}], "project": PROJECT},
    "edit_project": {"archived": False},
    "phone": {"off": True},
    "wait": {"timeout": 0},
}
_LIST_PATTERNS = """
import django, json
django.setup()
from django.urls import get_resolver
def walk(patterns, prefix):
    for entry in patterns:
        path = prefix + str(entry.pattern)
        yield from walk(entry.url_patterns, path) if hasattr(entry, "url_patterns") else [path]
print(json.dumps(list(walk(get_resolver().url_patterns, "/"))))
"""


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("home"), MESHCUE_LAN_ADDRESS="127.0.0.2").start()
    yield Team(server)
    server.stop()


@pytest.fixture(scope="module")
def callers(team):
    admin, outsider, viewer, reviewer = team.admin, *map(team.member, ("outsider", "viewer", "reviewer"))
    for maker, project in ((admin, PROJECT), (outsider, "elsewhere")):
        maker.open(project=project, file=[maker.upload(box(), "box.stl")])
    for member in (viewer, reviewer):
        admin.set_member(project=PROJECT, member=member.name, role=member.name)
    token = reviewer.make_token(projects=[PROJECT]).token
    agent, stranger, guest = team.visitor(), team.visitor(), team.visitor()
    agent.headers["Authorization"] = f"Bearer {token}"
    guest.join(agent.invite(project=PROJECT)["url"])
    for visitor in (stranger, agent):
        visitor.get("/")  # for a CSRF cookie, so that only access is in question
    assert [project["name"] for project in agent.projects()["projects"]] == [PROJECT]
    return dict(zip(table.CALLERS, (stranger, outsider, guest, viewer, reviewer, agent, admin), strict=True))


@pytest.fixture(scope="module")
def patterns(team):
    env = team.server.env | {"DJANGO_SETTINGS_MODULE": "meshcue.settings"}
    return set(json.loads(subprocess.check_output([sys.executable, "-c", _LIST_PATTERNS], env=env)))


def cell(status):
    assert status < 500
    return {401: "1", 403: "3", 404: "4"}.get(status, "+")


def outcome_of(caller, operation):
    fields = dict(HARMLESS.get(operation.name, operation.example))
    if "project" in operation.path_fields:
        fields["project"] = PROJECT
    try:
        getattr(caller, operation.name)(**fields)
    except RefusedError as error:
        lacks_something_else = error.status == 404 and "no project named" not in error.message
        return "+" if lacks_something_else else cell(error.status)
    return "+"


def test_every_operation_has_a_row():
    assert list(table.OPERATIONS) == list(catalogue.NAMES)


@pytest.mark.parametrize("name", table.OPERATIONS)
def test_an_operation_admits_those_in_its_row(callers, name):
    assert [outcome_of(caller, catalogue.operation(name)) for caller in callers.values()] == table.OPERATIONS[name]


def test_every_other_route_has_a_row(patterns):
    of_operations = {"/api/v1" + re.sub(r"{(\w+)}", r"<\1>", operation.path) for operation in catalogue.operations()}
    listed = {route.split()[1] for route in table.ROUTES}
    unlisted = {pattern for pattern in patterns - of_operations - listed if not pattern.startswith("/admin/")}
    assert (unlisted, listed - patterns) == (set(), set())


@pytest.fixture(scope="module")
def addresses(callers, team):
    """What to put in each pattern, so that it names something real."""
    admin = callers["admin"]
    callers["reviewer"].make_token("spare")
    team.account_link()
    hook = admin.add_webhook(address=f"{team.server.url}/healthz")["webhook"]["id"]

    def latest(table_name):
        return team.server.sql(f"SELECT MAX(id) FROM reviews_{table_name}")[0][0]

    return {
        "<str:name>": PROJECT,
        "<project>": PROJECT,
        "<artifact>": team.server.sql("SELECT key FROM models3d_artifact")[0][0],
        "<signed>": admin.render(project=PROJECT)["picture"]["url"].rpartition("/")[2],
        "<str:secret>": admin.invite(project=PROJECT)["url"].rpartition("/")[2],
        "tokens/<int:number>": f"tokens/{latest('token')}",
        "links/<int:number>": f"links/{latest('invite') - 1}",
        "people/<int:number>/<str:action>": f"people/{latest('person') - 1}/link",
        "webhooks/<int:number>": f"webhooks/{hook}",
        "^api/": "api/nothing",
    }


@pytest.mark.parametrize("route", table.ROUTES)
def test_a_route_admits_those_in_its_row(callers, addresses, route):
    method, path = route.split()
    for placeholder, value in addresses.items():
        path = path.replace(placeholder, value)
    assert [cell(caller.raw(method, path).status) for caller in callers.values()] == table.ROUTES[route]


def test_the_history_is_for_administrators(callers, patterns):
    listed = {route.split()[1] for route in table.ROUTES}
    pages = [pattern for pattern in patterns - listed if pattern.startswith("/admin/") and "(?P" not in pattern]
    assert len(pages) > 20
    for page in pages:
        responses = [caller.get(re.sub("<.*?>", "1", page)) for caller in callers.values()]
        sent_to_sign_in = [(response.location or "").startswith("/admin/login/") for response in responses]
        assert [">" if sent else "+" for sent in sent_to_sign_in] == table.HISTORY, page


def test_a_socket_admits_those_in_its_row(callers, team):
    def outcome(caller):
        headers = caller.headers | {"Cookie": caller.cookie_header}
        address = f"ws://127.0.0.1:{team.server.port}/ws/projects/{PROJECT}?after=0"
        with connect(address, origin=team.server.url, additional_headers=headers, proxy=None, max_queue=None) as socket:
            try:
                return socket.recv(timeout=10) and "+"
            except ConnectionClosed as closed:
                return cell(closed.rcvd.code - 4000)

    assert [outcome(caller) for caller in callers.values()] == table.SOCKET


def call_tool(caller, name, arguments):
    request = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}}
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    return caller.raw("POST", "/mcp", json.dumps(request), headers)


def test_mcp_admits_those_in_its_row_and_refuses_an_agent_what_rest_does(callers):
    assert [cell(call_tool(caller, "inspect", {}).status) for caller in callers.values()] == table.MCP
    for name, row in table.OPERATIONS.items():
        if row[table.CALLERS.index("agent")] == "3":
            operation = catalogue.operation(name)
            fields = dict(HARMLESS.get(name, operation.example))
            fields |= {"project": PROJECT} if "project" in operation.path_fields else {}
            for tool, arguments in ((name, fields), ("batch", {"calls": [{"operation": name, "input": fields}]})):
                assert "FORBIDDEN" in call_tool(callers["agent"], tool, arguments).text, (tool, name)
