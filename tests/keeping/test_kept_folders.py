"""Every data folder that a release has left in `kept` opens whole. Once released, such a file never changes."""

import json
import zipfile

import pytest

from meshcue import __version__
from tests.keeping import story
from tests.keeping.keep_folder import KEPT
from tests.servers import Server


def test_this_release_has_left_a_folder():
    assert (KEPT / f"{__version__}.zip").exists(), "run `python -m tests.keeping.keep_folder`"


@pytest.mark.parametrize("kept", sorted(KEPT.glob("*.zip")), ids=lambda path: path.stem)
def test_a_kept_folder_opens_whole(kept, tmp_path):
    with zipfile.ZipFile(kept) as archive:
        archive.extractall(tmp_path)
    expected = json.loads((tmp_path / "expected.json").read_bytes())
    server = Server(tmp_path / "home", DATABASE_URL="").start()
    try:
        story.assert_whole(server, **expected)
        assert server.cli("doctor")["ok"]
    finally:
        server.stop()
