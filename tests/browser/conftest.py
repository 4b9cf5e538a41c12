import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import HOST, Tab
from tests.conftest import Review
from tests.servers import Server
from tests.teams import PASSWORD, Team

FLAGS = [
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--no-proxy-server",
    f"--host-resolver-rules=MAP {HOST} 127.0.0.1",
]

expect.set_options(timeout=20_000)


# Not for the session: Playwright keeps an event loop running in this thread, and other tests start their own.
@pytest.fixture(scope="package")
def chromium():
    on_path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=os.environ.get("MESHCUE_CHROMIUM") or on_path, args=FLAGS)
        yield browser
        browser.close()


@pytest.fixture
def open_tab(chromium):
    """Each is in a browser context of its own. The test fails if a page logs an error or breaks its security policy."""
    tabs = []

    def open_one(script=None, **options):
        options = {"viewport": {"width": 1200, "height": 640}, "reduced_motion": "reduce"} | options
        context = chromium.new_context(**options)
        if script:
            context.add_init_script(script)
        tabs.append(Tab(context.new_page()))
        return tabs[-1]

    yield open_one
    faults = [fault for tab in tabs for fault in tab.faults()]
    for tab in tabs:
        tab.page.context.close()
    assert faults == []


@pytest.fixture
def visit(open_tab, review):
    """Admits a guest by an invite."""

    def admit(script=None, name="Guest", link=None, **options):
        return open_tab(script, **options).join(link or review.agent.invite(name=name)["url"])

    return admit


@pytest.fixture
def tab(review, visit):
    """Showing v1, a 10-unit cube."""
    review.publish(agent_name="Claude")
    return visit().showing("v1")


@pytest.fixture(scope="package")
def team(tmp_path_factory):
    """A server with accounts, for what a guest may not do."""
    server = Server(
        tmp_path_factory.mktemp("team"), MESHCUE_ALLOWED_HOSTS=HOST, MESHCUE_LAN_ADDRESS="127.0.0.2"
    ).start()
    try:
        yield Team(server)
    finally:
        server.stop()


@pytest.fixture
def team_review(team, project):
    """Its person is the server's administrator."""
    return Review(project, team.admin.make_token(project), team.admin, None)


@pytest.fixture
def sign_in(team, project, open_tab):
    return lambda: open_tab().sign_in(f"{team.server.url}/p/{project}", "chief", PASSWORD)
