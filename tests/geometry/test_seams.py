import numpy as np
from OCP.ShapeUpgrade import ShapeUpgrade_ShapeDivideClosed

from models3d.geometry.seams import without_seams
from tests import cad_builder
from tests.geometry.brep.measures import read
from tests.geometry.display.reading import displayed


def rises(scene):
    """The height that each drawn line spans."""
    return np.ptp(displayed(scene).meshes[0].edges.reshape(-1, 2, 3)[:, :, 2], axis=1)


def test_a_cylinder_of_two_faces_shows_only_its_rims(tmp_path):
    halves = ShapeUpgrade_ShapeDivideClosed(cad_builder.cylinder(10, 30))
    halves.Perform()
    cad_builder.write_step(tmp_path / "rod.step", halves.Result())
    scene = read(tmp_path / "rod.step")
    stored, joined = rises(scene), rises(without_seams(scene))
    assert stored.sum() == 60
    assert joined.sum() == 0
    assert len(joined) == np.count_nonzero(stored == 0)
