import json
import sqlite3
from contextlib import closing

import pytest
from websockets.exceptions import ConnectionClosed

from tests.people.provider import Provider
from tests.stl_builder import box
from tests.teams import LoggedServer, Team, fresh_name


@pytest.fixture(scope="package")
def provider():
    with Provider() as running:
        yield running
        running.shutdown()


@pytest.fixture(scope="package")
def team(tmp_path_factory, provider):
    server = LoggedServer(tmp_path_factory.mktemp("team"), MESHCUE_LAN_ADDRESS="127.0.0.2", **provider.settings).start()
    try:
        yield Team(server)
    finally:
        server.stop()


@pytest.fixture(scope="package")
def colleague(team):
    """An account that tests leave as it is."""
    return team.member()


@pytest.fixture
def shared(team):
    """The name of a project of the administrator's."""
    return publish(team.admin)["project"]


@pytest.fixture
def guest(team, shared):
    visitor = team.visitor()
    visitor.join(team.admin.invite(project=shared)["url"], "Workshop")
    return visitor


def publish(caller, project=None):
    """The answer of `open`."""
    return caller.open(project=project or fresh_name("project"), file=[caller.upload(box(), "box.stl")])


def names_in(caller):
    return {project["name"] for project in caller.projects()["projects"]}


def close_code(socket):
    """Well before the socket would look again by itself."""
    try:
        while True:
            json.loads(socket.recv(timeout=4))
    except ConnectionClosed as closed:
        return closed.rcvd.code if closed.rcvd else None


def rows(team, query, *values):
    with closing(sqlite3.connect(team.server.home / "meshcue.sqlite3", timeout=30, isolation_level=None)) as database:
        return database.execute(query, values).fetchall()
