import numpy as np
import pytest
from OCP.BRepBuilderAPI import BRepBuilderAPI_NurbsConvert

from tests.cad_builder import write_step
from tests.designs.building import build, pose, read, write_stl
from tests.designs.checking import faults
from tests.designs.design import Design
from tests.designs.details import DETAILS
from tests.designs.drawing import draw, draw_detail


@pytest.mark.parametrize("kind", DETAILS)
def test_each_detail_is_recognised_with_its_dimensions(as_scene, kind):
    design = Design((30, 30, 12), (draw_detail(np.random.default_rng(1), kind),), degrees=40, about=(1, 2, 3))
    shape, expected = build(design)
    scene = as_scene(shape)
    assert faults(scene, expected, pose(design), 1e-6 if scene.meshes[0].brep else 0.005) == []


@pytest.mark.parametrize("seed", range(6))
def test_random_parts_are_right_as_step_and_as_a_coarse_stl(tmp_path, seed):
    design = draw(seed)
    shape, expected = build(design)
    assert faults(read(write_step(tmp_path / "a.step", shape)), expected, pose(design), 1e-6) == []
    assert faults(read(write_stl(tmp_path / "a.stl", shape, sides=12)), expected, pose(design), 0.005) == []


@pytest.mark.parametrize("kind", ["countersunk_hole", "finished_boss", "drilled_dome", "blind_slot"])
def test_splines_are_seen_as_the_shapes_that_they_are(tmp_path, kind):
    design = Design((30, 30, 12), (draw_detail(np.random.default_rng(2), kind),))
    shape, expected = build(design)
    path = write_step(tmp_path / "a.step", BRepBuilderAPI_NurbsConvert(shape).Shape())
    assert "CYLINDRICAL_SURFACE" not in path.read_text(encoding="utf-8")
    assert faults(read(path), expected, pose(design), 1e-6) == []
