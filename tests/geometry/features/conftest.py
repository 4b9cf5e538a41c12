import pytest

from tests.cad_builder import write_step
from tests.designs.building import read, write_stl


@pytest.fixture(params=["step", "stl"])
def as_scene(request, tmp_path):
    """A shape as it is read back from each kind of file."""
    write = write_step if request.param == "step" else write_stl
    return lambda shape: read(write(tmp_path / f"part.{request.param}", shape))
