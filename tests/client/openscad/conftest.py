import tempfile
from pathlib import Path

import pytest

from meshcue.client.building import Recipe, build
from tests.scad_builder import write


@pytest.fixture
def workspace(tmp_path):
    return tmp_path / "mes pièces"


@pytest.fixture
def compiled(tmp_path, workspace):
    def compile_files(files, **recipe):
        main = write(workspace, {"main.scad": files} if isinstance(files, str) else files)
        return build(
            Recipe([main], **recipe), workspace, Path(tempfile.mkdtemp(dir=tmp_path)), lambda text: None, set()
        )

    return compile_files
