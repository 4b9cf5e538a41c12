from dataclasses import replace

import numpy as np
import pytest
import trimesh

from meshcue.contract.files.materials import Material, Texture
from models3d.geometry.scene import Group, Part, Scene
from models3d.geometry.summary import summarise
from tests.geometry.meshes import alone, box, placed_corners, placement, random_scene, sphere

RED, BLUE = Material(color=(1, 0, 0, 1)), Material(color=(0, 0, 1, 1))


@pytest.mark.parametrize(("seed", "most"), [*((seed, 40) for seed in range(20)), (1, 2_000), (2, 150_000)])
def test_bounds_and_areas_equal_those_of_the_placed_triangles(seed, most):
    scene = random_scene(np.random.default_rng(seed), most)
    summary = summarise(scene)
    corners = [placed_corners(scene, part) for part in scene.parts]
    for found, own in zip([*summary.parts, summary], [*corners, np.concatenate(corners)], strict=True):
        assert found.triangles == len(own)
        assert np.allclose(found.bounds, [own.min(axis=(0, 1)), own.max(axis=(0, 1))], rtol=0, atol=1e-12)
        assert found.area == pytest.approx(trimesh.triangles.area(own).sum(), rel=1e-10)


def test_far_part_keeps_its_area():
    summary = summarise(alone(box(), placement((1, -2, 3), (5e6, 0, 0), (10, 20, 30))))
    assert summary.area == pytest.approx(2 * (2 * 4 + 4 * 6 + 6 * 2), rel=1e-12)


def test_flattened_part_has_the_area_of_its_two_sides():
    assert summarise(alone(box(), placement((1, 1, 0)))).area == 8


def test_helper_volumes_are_listed_but_not_counted():
    parts = [Part("lid", 0, group=1, plate=2), Part("blocker", 0, placement(9), role="support_blocker")]
    summary = summarise(Scene([box()], parts, [Group("case"), Group("top", 0)]))
    assert (summary.triangles, summary.part_count, summary.area) == (12, 1, 24)
    assert summary.bounds == ((-1, -1, -1), (1, 1, 1))
    assert [(part.path, part.role, part.plate) for part in summary.parts] == [
        (("case", "top"), "model", 2),
        ((), "support_blocker", None),
    ]
    assert {type(summary.area), type(summary.bounds[0][0]), type(summary.parts[0].area)} == {float}


def color_of(mesh, material=None, materials=(RED, BLUE)):
    return summarise(Scene([mesh], [Part("", 0, material=material)], materials=list(materials))).parts[0].color


def test_colour_is_the_one_that_covers_most_area_not_most_triangles():
    plate = box((50, 50, 1))
    broad = np.ptp(plate.vertices[plate.triangles, 2], axis=1) == 0
    assert color_of(replace(plate, triangle_materials=np.where(broad, 1, -1)), 0) == "#0000FF"
    assert color_of(replace(plate, triangle_materials=np.where(broad, -1, 1)), 0) == "#FF0000"
    painted = np.where(broad[:, None], (1, 200, 3, 255), 0).astype(np.uint8)
    assert color_of(replace(plate, triangle_colors=painted), 0) == "#01C803"


def test_vertex_colours_are_tinted_by_the_material():
    ball = sphere(6)
    colors = np.where(ball.vertices[:, 2:] > 0.5, (9, 9, 9, 255), (200, 100, 50, 255)).astype(np.uint8)
    assert color_of(replace(ball, vertex_colors=colors)) == "#C86432"
    assert color_of(replace(ball, vertex_colors=colors), 0) == "#C80000"


def test_plain_and_textured_parts_have_no_colour():
    assert color_of(box()) is None
    assert color_of(box(), 0, [Material(color_texture=Texture(image=0))]) is None
