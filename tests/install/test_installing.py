import pytest
from playwright.sync_api import expect

from meshcue.data_folder import is_free
from meshcue.home import Home
from tests import cad_builder
from tests.browser.tab import Tab
from tests.servers import BIN

pytestmark = pytest.mark.timeout(900)
PROJECT = ("--project", "projects/sample")


@pytest.mark.parametrize("source", ["wheel", "git_url"])
@pytest.mark.parametrize("installer", ["pip", "uvx"])
def test_open_leads_to_a_model_that_can_be_marked(request, computer, chromium, tmp_path, installer, source):
    package, home = request.getfixturevalue(source), tmp_path / "home"
    if installer == "pip":
        folder = request.getfixturevalue("environment")
        # Compiling every module of the dependencies would double the time.
        computer.run(folder / "pip", "install", "--quiet", "--no-compile", package)
        start, removal = [folder / "meshcue"], [folder / "pip", "uninstall", "--yes", "meshcue"]
    else:
        start = [BIN / "uvx", "--quiet", "--python", computer.python, "--from", package, "meshcue"]
        # Only the last test cleans the cache, so that the dependencies are fetched once.
        removal = [BIN / "uv", "cache", "clean", "--quiet"] if source == "git_url" else [*start, "stop", "--force"]
    meshcue = computer.program(*start, home=home, cwd=tmp_path)
    cad_builder.write_step(tmp_path / "plate.step", cad_builder.box(), name="plate")
    try:
        opened = meshcue("open", *PROJECT, "--file", "plate.step")
        # The command has ended, and with it `uvx`.
        mark_in_browser(chromium, opened["url"], "Thicker here")
        (mark,) = meshcue("read", *PROJECT)["submission"]["marks"]
        assert (mark["note"], mark["part"], mark["feature"]["kind"]) == ("Thicker here", "plate", "plane")
        if (installer, source) == ("pip", "wheel"):
            assert meshcue("demo")["version"]["model"]["part_count"] > 3
        computer.run(*removal, MESHCUE_HOME=str(home))
        assert is_free(Home(home), 30), "a server went on without its code"
    finally:
        computer.run(BIN / "meshcue", "stop", "--force", "--home", home)


def mark_in_browser(chromium, url, note):
    with chromium.new_context(viewport={"width": 1200, "height": 640}, reduced_motion="reduce") as context:
        tab = Tab(context.new_page())
        tab.tolerated.append("Fetched http://127.0.0.1:")
        tab.page.goto(url)
        tab.page.get_by_label("Your name").fill("Reviewer")
        tab.button("Continue").click()
        tab.showing("v1").pin(note)
        tab.send.click()
        expect(tab.sent).to_have_count(1)
        assert tab.faults() == []
