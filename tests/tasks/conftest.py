from itertools import count

import pytest

from tests.cad_builder import write_step
from tests.designs.building import write_stl
from tests.revisions.storing import side


@pytest.fixture(autouse=True)
def data_folder(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.getbasetemp() / "task data"
    folder.mkdir(exist_ok=True)
    monkeypatch.setenv("MESHCUE_HOME", str(folder))


@pytest.fixture(params=["step", "stl"])
def version(request, tmp_path):
    """A shape as one side, in millimetres. As STL, each is meshed differently from the one before."""
    numbers = count()

    def stored(shape):
        path = tmp_path / f"part.{request.param}"
        written = (
            write_step(path, shape) if request.param == "step" else write_stl(path, shape, 24 + 12 * next(numbers))
        )
        return side(written, units="mm")

    return stored
