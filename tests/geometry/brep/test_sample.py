import numpy as np
from pytest import approx

from models3d.geometry.brep.sample import write_sample
from tests.geometry.brep.measures import is_watertight, read


def test_the_sample_is_a_closed_coloured_assembly_with_holes_as_asked(tmp_path, capfd):
    write_sample(tmp_path / "sample.step", revised=True)
    scene = read(tmp_path / "sample.step")
    names = [part.name for part in scene.parts]
    assert names == ["base", "lid", "board", "processor", "USB socket", *["M4 screw"] * 4]
    assert len(scene.meshes) == len(scene.materials) == 6
    assert all(map(is_watertight, scene.meshes))
    lid = scene.meshes[scene.parts[1].mesh]
    assert np.linalg.norm(lid.vertices[:, :2] - (-22, -14), axis=1).min() == approx(3.3)
    assert (scene.notices, capfd.readouterr()) == ([], ("", ""))
