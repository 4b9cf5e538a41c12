import os
import secrets
import signal
from functools import partial

import pytest

from tests import services, stl_builder
from tests.servers import Browser, Folder, Server

# Whatever these name in the developer's shell is no place for a test. Nor is a cloud's metadata service.
for _name in ("DATABASE_URL", "REDIS_URL", "MESHCUE_FILES", *(name for name in os.environ if "MESHCUE_S3_" in name)):
    os.environ.pop(_name, None)
os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
# A shell starts a background job deaf to Ctrl+C, and the commands under test would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--postgres", action="store_true", help="give every server its own Postgres database")
    parser.addoption("--scaled", action="store_true", help="include tests/scaled and tests/faults, which need services")


def pytest_ignore_collect(collection_path, config):
    """pytest does not ask about a path that is named on the command line."""
    slow = ["install"] if config.getoption("--scaled") else ["install", "scaled", "faults"]
    return collection_path in (config.rootpath / "tests" / name for name in slow) or None


@pytest.fixture(scope="session")
def postgres():
    with services.Postgres() as running:
        yield running


@pytest.fixture(scope="session")
def redis():
    with services.Redis() as running:
        yield running


@pytest.fixture(scope="session")
def s3():
    with services.SeaweedFS() as running:
        yield running


@pytest.fixture(scope="session", autouse=True)
def _database_of_servers(request):
    if request.config.getoption("--postgres"):
        Folder.postgres = request.getfixturevalue("postgres")


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """One for all tests, which keep apart by using their own projects."""
    running = Server(tmp_path_factory.mktemp("home"), MESHCUE_ALLOWED_HOSTS="review.test").start()
    yield running
    running.stop()


@pytest.fixture
def own_server(tmp_path):
    """Starts a server that the test may harm."""
    started = []

    def start(**settings):
        started.append(Server(tmp_path / f"home{len(started)}", **settings).start())
        return started[-1]

    yield start
    for running in started:
        running.kill()


@pytest.fixture
def folder(tmp_path):
    """A data folder with no server, until a client starts one."""
    empty = Folder(tmp_path / "data folder")
    yield empty
    empty.cli("stop", "--force")


@pytest.fixture(scope="session")
def agent(server):
    return server.rest("designer")


@pytest.fixture(scope="session")
def person(server):
    return server.rest("reviewer", "--reviewer")


@pytest.fixture(scope="session")
def teammate(server):
    return server.rest("teammate", "--reviewer")


@pytest.fixture(scope="session")
def outsider(server):
    return server.rest("outsider", "--project", "elsewhere")


@pytest.fixture
def project():
    return f"project-{secrets.token_hex(4)}"


class InProject:
    """A caller's operations with `project` filled in."""

    def __init__(self, rest, project):
        self.rest, self.project = rest, project

    def __getattr__(self, name):
        return partial(getattr(self.rest, name), project=self.project)


class Review:
    """One project with its agent and two people."""

    def __init__(self, project, agent, person, teammate):
        self.project = project
        self.agent, self.person, self.teammate = (InProject(rest, project) for rest in (agent, person, teammate))

    def publish(self, data=None, file_name="box.stl", **fields):
        return self.agent.open(file=[self.agent.rest.upload(data or stl_builder.box(), file_name)], **fields)

    def pin(self, point=(5, 5, 10), **fields):
        return self.person.mark(point=point, **fields)["mark"]

    def guest(self, name="Guest"):
        browser = Browser(self.agent.rest.server)
        assert browser.join(self.agent.invite()["url"], name).status == 302
        return browser

    def send(self, **fields):
        self.pin()
        return self.person.submit(**fields)["submission"]


@pytest.fixture
def review(project, agent, person, teammate):
    return Review(project, agent, person, teammate)
