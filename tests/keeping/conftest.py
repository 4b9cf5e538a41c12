import shutil
from types import SimpleNamespace

import pytest

from tests.keeping import story
from tests.servers import Server


@pytest.fixture(scope="session")
def told(tmp_path_factory):
    """The story in a data folder that no test changes, its answers, and a backup from while its server ran."""
    root = tmp_path_factory.mktemp("told")
    server = Server(root / "home", DATABASE_URL="").start()
    try:
        tokens = story.tell(server)
        answers = story.ask(server, tokens)
        server.cli("backup", root / "story.zip")
    finally:
        server.stop()
    return SimpleNamespace(folder=server, tokens=tokens, answers=answers, backup=root / "story.zip")


@pytest.fixture
def copy(told, tmp_path):
    """Of that folder. Its server is not started."""
    server = Server(shutil.copytree(told.folder.home, tmp_path / "copy"), DATABASE_URL="")
    yield server
    if hasattr(server, "process") and not server.process.stdout.closed:
        server.kill()
