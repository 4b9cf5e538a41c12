import pytest

from meshcue.contract.errors import Code, MeshCueError
from models3d.geometry.formats import gltf
from models3d.geometry.importing import checked
from models3d.geometry.source import Source
from tests.gltf_builder import GltfBuilder


@pytest.fixture
def builder():
    return GltfBuilder()


@pytest.fixture
def load(tmp_path):
    """Reads a builder as GLB, or a file's bytes, with sidecars given as bytes by name."""

    def load(model, sidecars=None):
        path = tmp_path / "model"
        path.write_bytes(model.glb() if isinstance(model, GltfBuilder) else model)
        paths = {name: tmp_path / str(number) for number, name in enumerate(sidecars or {})}
        for name, sidecar in paths.items():
            sidecar.write_bytes(sidecars[name])
        return checked(gltf.read(Source("model.gltf", path, paths)))

    return load


@pytest.fixture
def refused(load):
    def refused(model, cause, code=Code.MODEL_FORMAT):
        with pytest.raises(MeshCueError, match=cause) as caught:
            load(model)
        assert caught.value.code == code
        assert caught.value.problem.next
        return caught.value.problem

    return refused
