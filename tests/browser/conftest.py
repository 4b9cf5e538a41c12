import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import HOST, Tab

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
def visit(chromium, review):
    """Admits a guest by an invite. The test fails if their page logs an error or breaks its security policy."""
    tabs = []

    def admit(script=None, name="Guest", role="reviewer", link=None, **options):
        options = {"viewport": {"width": 1200, "height": 640}, "reduced_motion": "reduce"} | options
        context = chromium.new_context(**options)
        if script:
            context.add_init_script(script)
        tabs.append(Tab(context.new_page()))
        return tabs[-1].join(link or review.agent.invite(name=name, role=role)["url"])

    yield admit
    faults = [fault for tab in tabs for fault in tab.faults()]
    for tab in tabs:
        tab.page.context.close()
    assert faults == []


@pytest.fixture
def tab(review, visit):
    """Showing v1, a 10-unit cube."""
    review.publish(agent_name="Claude")
    return visit().showing("v1")
