"""XFM, UV, MAT, PERF and RND."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from meshcue.contract.files.materials import Material, Texture
from models3d.geometry.scene import Image, Mesh
from tests.geometry.checks.judging import block, judged, mesh, passes, scene, trips
from tests.geometry.checks.test_geo import LIDLESS
from tests.geometry.meshes import alone, placement

SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
SECOND = (2, 0, 0), (3, 1, 0)


def cards(second=SQUARE * 0.4 + 0.5, side=1024, wrap="repeat", **material):
    """Two unit squares with one texture. The second starts at X = 2, and has the given UVs."""
    vertices = np.pad(np.vstack([SQUARE, SQUARE + np.array([2, 0])]), ((0, 0), (0, 1))).astype(float)
    uvs = None if second is None else np.vstack([SQUARE * 0.4, second]).astype(np.float32)
    surface = Mesh(vertices, np.array([(0, 1, 2), (0, 2, 3), (4, 5, 6), (4, 6, 7)], np.int32), uvs=uvs)
    textured = Material(color_texture=Texture(image=0, wrap=(wrap, wrap)), **material)
    return scene(surface, materials=[textured], images=[Image(b"", "image/png", side, side)])


@pytest.mark.parametrize(
    "check",
    [f"{family}-00{n + 1}" for family, count in {"XFM": 3, "UV": 5, "MAT": 5, "PERF": 3}.items() for n in range(count)],
)
def test_a_tidy_textured_model_passes(check):
    assert passes(check, cards())


def test_pivots_and_scales():
    trips("XFM-001", block(10, (100, 0, 0)), (100, 0, 0), (110, 10, 0))
    trips("XFM-002", block(10, (0, 0, -3)), (0, 0, -3), (10, 10, -3))
    trips("XFM-003", alone(mesh(block(10)), placement((-1, 1, 1))), (-10, 0, 0), (0, 10, 10))
    trips("XFM-003", alone(mesh(block(10)), placement((1, 2, 1))), 0, (10, 20, 10))
    assert passes("XFM-003", alone(mesh(block(10)), placement(3, turn=(10, 20, 30))))


def test_faults_in_uvs_are_found_on_their_card():
    assert trips("UV-001", cards(None), 0, (3, 1, 0)).value == 4
    assert trips("UV-002", cards(SQUARE * 0.4), 0, (3, 1, 0)).value == approx(100, abs=1)
    trips("UV-003", cards(SQUARE * 0.4 + 0.9, wrap="clamp"), *SECOND)
    assert trips("UV-004", cards(SQUARE * (0.4, 0.04) + 0.5), *SECOND).value == approx(10)
    assert trips("UV-005", cards(SQUARE * 0.02 + 0.5), *SECOND).value == approx(20)


def test_tiling_and_palettes_are_no_faults():
    assert passes("UV-003", cards(SQUARE * 5))
    assert passes("UV-004", cards(SQUARE * 0 + 0.7))
    assert passes("UV-005", cards(SQUARE * 0 + 0.7))
    assert judged("UV-004", block(1)).status == "skip"


@pytest.mark.parametrize("check", ["MAT-001", "MAT-002"])
def test_a_texture_that_is_too_large_is_named(check):
    model = cards(name="Steel", normal_texture=Texture(image=1))
    model.images.append(Image(b"", "image/png", 4096, 2048, "dents.png"))
    message = judged(check, model).message
    assert "the normal texture of material Steel (dents.png, 4,096 × 2,048 px)" in message
    assert "color" not in message


def test_textures_and_materials():
    assert passes("MAT-001", cards(side=2048))
    assert trips("MAT-001", cards(side=2049), 0, 3).value == 2049
    assert trips("MAT-002", cards(side=3072), 0, 3).value == approx(48)
    two = replace(cards().meshes[0], triangle_materials=np.array([0, 0, 0, 1], np.int32))
    assert trips("MAT-003", scene(two, materials=[Material(), Material()]), *SECOND, materials=1).value == 2
    assert "spare" in judged("MAT-004", scene(block(1), materials=[Material(), Material(name="spare")])).message
    trips("MAT-005", scene(two, materials=[Material(), Material(color=(1, 1, 1, 0), alpha_mode="blend")]), *SECOND)


@pytest.mark.parametrize(
    ("check", "limit", "count"),
    [("PERF-001", "triangles", 24), ("PERF-002", "vertices", 16), ("PERF-003", "draw_calls", 2)],
)
def test_budgets_count_every_placing(check, limit, count):
    model = scene(block(1))
    model.parts.append(replace(model.parts[0], placement=placement(move=(5, 0, 0))))
    assert passes(check, model, **{limit: count})
    assert trips(check, model, 0, 1, **{limit: count - 1}).value == count


def test_what_is_seen_from_outside():
    assert all(passes(f"RND-00{number}", block((100, 100, 0.1))) for number in (1, 2, 3))
    trips("RND-001", mesh(block(1).refine(2), block(0.1, (5000, 0, 0))), (5000, 0, 0), (5001, 1, 1))
    trips("RND-002", LIDLESS, 0, 20)
    assert passes("RND-002", scene(LIDLESS, materials=[Material(double_sided=True)]))
    assert trips("RND-003", scene(block(20), block(8, (6, 6, 6))), 6, 14).value == 50
