import io
import json
from dataclasses import replace

import numpy as np
import pytest
from manifold3d import Manifold
from pytest import approx

from meshcue.contract.errors import MeshCueError
from models3d.geometry.checks.maps import write_map
from models3d.geometry.checks.slicer_bed import Bed, SlicerProject
from models3d.geometry.importing import read_model
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.scene import Group
from models3d.geometry.source import Source
from tests import cad_builder
from tests.geometry.checks.judging import block, judged, mesh, passes, profile, rod, scene, subject, trips
from tests.geometry.checks.test_geo import CUBE, LIDLESS
from tests.geometry.meshes import alone, placement

BASE = block((20, 20, 4))
TABLE = block((6, 6, 10), (7, 7, 0)) + block((20, 20, 2), (0, 0, 10))
SLICER = SlicerProject(Bed.box(100, 100, 100))


@pytest.mark.parametrize("check", [f"PRN-00{number}" for number in range(1, 9)])
def test_a_cube_prints_wherever_it_is(check):
    assert passes(check, alone(CUBE, placement((-1, 1, 1), (900, -40, 77), (0, 0, 30))))
    assert passes(check, block(2))


def test_a_thin_fin_is_found_with_its_thickness():
    assert trips("PRN-001", BASE + block((0.5, 10, 8), (10, 5, 4)), (10, 5, 4), (10.5, 15, 12)).value == approx(0.5)
    assert judged("PRN-001", BASE + block((0.8, 10, 8), (10, 5, 4))).value == approx(0.8)
    assert trips("PRN-001", alone(CUBE, placement((1, 0.02, -1))), (0, 0, -20), (20, 0.4, 0)).value == approx(0.4)


def test_a_fin_with_draft_and_the_web_beside_a_hole_are_thin():
    fin = profile([(5, 4), (5.7, 4), (5.55, 7), (5.15, 7)], 10).translate((0, 15, 0))
    trips("PRN-001", BASE + fin, (5, 5, 4), (5.7, 15, 7))
    assert trips("PRN-001", BASE - rod(5, 4, (2.8, 10, 0)), (0, 9, 0), (0.4, 11, 4)).value == approx(0.3, abs=0.03)


@pytest.mark.parametrize("sides", [5, 7, 32])
def test_a_thin_pin_is_found(sides):
    trips("PRN-001", BASE + rod(0.6, 10, (10, 10, 4), sides), (9, 9, 4), (11, 11, 14))


def test_a_thin_fin_is_found_on_a_dense_mesh():
    dense = (BASE + block((0.5, 3, 3), (10, 5, 4))).refine_to_length(0.13)
    trips("PRN-001", dense, (10, 5, 4), (10.5, 8, 7))


@pytest.mark.parametrize(
    "shape",
    [
        *(profile([(0, 0), (40, 0), (0, 40 * np.tan(np.radians(angle)))]) for angle in (5, 10, 12, 20, 30, 45)),
        profile([(0, 0), (20, 0), (20, 0.2), (19, 1.2), (0, 1.2)]),
        Manifold.cylinder(30, 5, 0, 32),
        Manifold.cylinder(30, 6, 0, 4),
        rod(20, 10) - rod(18.4, 10),
        mesh(BASE, block((10, 10, 0.3), (5, 5, 4))),
        mesh(BASE, block((0.3, 10, 2), (5, 5, 1))),
    ],
)
def test_edges_chamfers_tips_and_inlays_are_no_thin_walls(shape):
    assert passes("PRN-001", shape)


def letter(width, height):
    """An E and a full stop, on top of BASE."""
    bars = [block((6, width, height), (5, y, 4)) for y in (5, 9, 13)]
    return sum(bars, block((width, 8 + width, height), (5, 5, 4)) + rod(width, height, (14, 5, 4)))


@pytest.mark.parametrize(("width", "height"), [(0.5, 0.6), (0.3, 1), (0.7, 1.6)])
def test_embossed_text_is_no_thin_wall_on_any_side(width, height):
    text = letter(width, height)
    for shape in (BASE + text, mesh(BASE, text), (BASE + text).rotate((70, 20, 35))):
        result = judged("PRN-001", shape)
        assert (result.status, "raised details" in result.message) == ("pass", True)


def test_curved_strokes_that_stand_close_together_are_no_thin_walls():
    rings = [rod(size, 1.5, (10, 10, 4), 23) - rod(size - 1, 1.5, (10, 10, 4), 17) for size in (3, 5, 7, 9)]
    for turn in ((0, 0, 0), (70, 20, 35)):
        assert passes("PRN-001", sum(rings, BASE).rotate(turn))


@pytest.mark.parametrize("spares", [0, 30])
def test_thin_layers_that_touch_are_one_wall_among_any_number_of_bodies(spares):
    blocks = [block(2, (30 + 3 * index, 0, 0)) for index in range(spares)]
    assert passes("PRN-001", mesh(*blocks, block((20, 20, 0.5)), block((20, 20, 0.5), (0, 0, 0.5))))
    assert not passes("PRN-001", mesh(*blocks, block((20, 20, 0.5)), block((20, 20, 0.5), (0, 0, 1))))


def test_tall_strokes_hairlines_lips_and_the_sheet_under_a_text_are_thin():
    assert trips("PRN-001", BASE + letter(0.5, 2), (5, 4, 4), (15, 14, 6)).value == approx(0.5, abs=0.01)
    assert trips("PRN-001", BASE + letter(0.15, 0.6), (5, 4, 4), (15, 14, 5)).value == approx(0.15)
    assert trips("PRN-001", BASE + block((0.5, 20, 1), (0, 0, 4)), (0, 0, 4), (0.5, 20, 5)).value == approx(0.5)
    sheet = block((20, 20, 0.6), (0, 0, 3.4)) + letter(0.5, 0.6)
    assert trips("PRN-001", sheet, (0, 0, 3.4), (20, 20, 4)).value == approx(0.6)


def test_a_cad_tube_is_measured_on_its_true_faces(tmp_path):
    def tube(wall):
        shape = cad_builder.cut(cad_builder.cylinder(200, 20), cad_builder.cylinder(200 - 2 * wall, 20))
        cad_builder.write_step(path := tmp_path / "tube.step", shape)
        return judged("PRN-001", read_model(Source(path.name, path, {}))[1])

    assert tube(0.8).status == "pass"
    assert tube(0.7).value == approx(0.7, abs=1e-4)


def test_what_cannot_be_measured_is_skipped_and_never_passed():
    for model in (LIDLESS, replace(CUBE, triangles=CUBE.triangles[:, ::-1])):
        assert {judged(f"PRN-00{number}", model).status for number in (1, 2, 5, 6, 7, 8)} == {"skip"}


def test_an_overhang_is_found_and_a_better_face_mends_it():
    result = trips("PRN-002", TABLE, (0, 0, 10), (20, 20, 10))
    assert (result.value, result.places[0].bed_face) == (90, (0, 0, 1))
    assert passes("PRN-002", TABLE, bed_faces={0: (0, 0, 1)})
    trips("PRN-002", TABLE.mirror((0, 0, 1)), (0, 0, -10), (20, 20, -10), bed_faces={0: (0, 0, 1)})


def test_slopes_to_the_limit_short_bridges_and_small_holes_need_no_support():
    def slope(angle):
        return profile([(0, 0), (10, 0), (10 + 10 * np.tan(np.radians(angle)), 10), (0, 10)])

    def arch(span):
        return block((span + 8, 10, 10)) - block((span, 10, 6), (4, 0, 0))

    assert passes("PRN-002", slope(45))
    assert trips("PRN-002", slope(50), (10, -20, 0), (22, 0, 10)).value == 50
    assert passes("PRN-002", arch(8).rotate((0, 0, 33)))
    trips("PRN-002", arch(30), (4, 0, 6), (34, 10, 6))
    assert passes("PRN-002", block(20) - rod(6, 20).rotate((0, 90, 0)).translate((0, 10, 10)))
    assert passes("PRN-002", mesh(BASE, block(5, (5, 5, 4))))


def test_a_part_on_its_tip_has_too_little_contact():
    result = trips("PRN-003", Manifold.cylinder(20, 0.5, 10, 32), (-1, -1, 0), (1, 1, 0))
    assert result.places[0].bed_face == (0, 0, 1)


def test_a_part_fits_by_its_size_and_may_lie_diagonally():
    assert passes("PRN-004", block(256, (500, 0, 0)))
    assert passes("PRN-004", block((300, 10, 10)))
    tall = trips("PRN-004", block((20, 20, 300)), (0, 0, 300), (20, 20, 300))
    assert (tall.value, tall.places[0].bed_face[2]) == (44, 0)
    assert judged("PRN-004", block((257, 257, 5))).value == approx(1)
    assert not passes("PRN-004", CUBE, bed=(10, 50, 50))


def test_a_slicer_project_is_judged_on_its_own_bed_plate_by_plate():
    def plates(x):
        model = scene(block(20, (40, 40, 0)), block(20, (x, 40, 0)))
        return replace(model, parts=[replace(part, plate=number + 1) for number, part in enumerate(model.parts)])

    assert passes("PRN-004", plates(160), slicer=SLICER)
    assert trips("PRN-004", plates(205), (225, 40, 0), (225, 60, 20), slicer=SLICER).value == approx(5)


def test_a_slicer_objects_parts_are_printed_together():
    model = scene(BASE, block((10, 10, 0.3), (5, 5, 4)), groups=[Group("sign")])
    model = replace(model, parts=[replace(part, group=0) for part in model.parts])
    assert all(passes(f"PRN-00{number}", model, slicer=SLICER) for number in range(1, 9))
    assert not passes("PRN-001", model)


def drilled(body, cutter):
    model = scene(body, cutter, groups=[Group("object")])
    parts = [replace(part, group=0, role=role) for part, role in zip(model.parts, ("model", "negative"), strict=True)]
    return replace(model, parts=parts)


def test_a_negative_part_leaves_a_thin_wall_or_takes_one_away():
    pocket = drilled(block(20), block((10, 10, 30), (0.5, 5, 2)))
    assert trips("PRN-001", pocket, (0, 5, 2), (0.5, 15, 20), slicer=SLICER).value == approx(0.5)
    finned = BASE + block((0.5, 10, 8), (10, 5, 4))
    assert passes("PRN-001", drilled(finned, block(20, (0, 0, 4))), slicer=SLICER)


def test_a_subtraction_that_fails_or_leaves_nothing_is_no_pass():
    for model, cause in ((drilled(BASE, LIDLESS), "not a closed mesh"), (drilled(BASE, block(40, (-5,) * 3)), "away")):
        result = judged("PRN-001", model, slicer=SLICER)
        assert result.status == "skip"
        assert cause in result.message


def test_floating_bodies_and_hanging_tips_are_islands():
    assert trips("PRN-005", mesh(BASE, block(5, (5, 5, 8))), (5, 5, 8), (10, 10, 8)).value == 1
    trips("PRN-005", TABLE + block((2, 2, 4), (0, 0, 6)), (0, 0, 6), (2, 2, 6))
    for model in (
        TABLE,
        mesh(BASE, block((20, 20, 4), (0, 0, 4))),
        block(20) - block(10, (5, 5, 5)),
        block(20) - block(10, (5, 5, 10)),
    ):
        assert passes("PRN-005", model)


def test_a_cavity_is_found_until_it_has_a_drain():
    hollow = block(20) - block(10, (5, 5, 5))
    trips("PRN-006", hollow, 5, 15)
    assert passes("PRN-006", hollow - rod(3, 6, (10, 10, 0)))


def test_small_holes_and_gaps_are_found():
    assert trips("PRN-007", BASE - rod(0.6, 4, (5, 6, 0)), (4.7, 5.7, 0), (5.3, 6.3, 4)).value == approx(0.6, abs=0.01)
    assert passes("PRN-007", BASE - rod(1, 4, (5, 6, 0)))
    assert trips("PRN-008", BASE - block((0.1, 20, 2), (8, 0, 2)), (8, 0, 2), (8.1, 20, 4)).value == approx(0.1)
    assert passes("PRN-008", BASE - block((0.2, 20, 2), (8, 0, 2)))


def map_reader(model, kind, **options):
    """Gives the map's value at a point on a part, by the layout that the contract describes."""
    write_map(subject(model, **options), kind, file := io.BytesIO())
    data = file.getvalue()
    length = int.from_bytes(data[4:8], "little")
    parts, body = {part["part_id"]: part for part in json.loads(data[8 : 8 + length])["parts"]}, data[8 + length :]

    def value_at(point, part_id=0):
        part, anchor = parts[part_id], nearest_anchor(model, np.array(point, float), part_id)[0]
        assert part["triangle_count"] == len(model.meshes[model.parts[part_id].mesh].triangles)
        divisions = np.frombuffer(body, np.uint8, part["triangle_count"], part["divisions"]).astype(int)
        values, n = np.frombuffer(body, "<f4", (divisions**2).sum(), part["values"]), divisions[anchor.face]
        (i, j), fractions = np.divmod(n * np.array(anchor.barycentric[1:]), 1)
        return values[(divisions[: anchor.face] ** 2).sum() + int(j * (2 * n - j) + 2 * i + (fractions.sum() > 1))]

    return value_at


def test_a_map_is_read_as_its_layout_says():
    thickness = map_reader(scene(profile([(0, 0), (40, 0), (40, 9), (0, 1)])), "thickness")
    for x, y in np.random.default_rng(0).uniform((0, -20), (40, 0), (100, 2)):
        assert thickness((x, y, 0)) == approx(1 + x / 5, abs=0.15)


def test_maps_show_what_a_negative_part_leaves():
    pocket = drilled(block(20), block((10, 10, 30), (0.5, 5, 2)))
    twin = replace(pocket.parts[0], group=1, placement=placement(move=(40, 0, 0)))
    both = replace(pocket, parts=[*pocket.parts, twin], groups=[Group("drilled"), Group("whole")])
    thickness = map_reader(both, "thickness", slicer=SLICER)
    assert [thickness(point) for point in ((0, 10, 11), (5, 10, 0), (15, 10, 20))] == approx([0.5, 2, 20])
    assert np.isnan(thickness((5, 10, 20)))
    assert thickness((40, 10, 11), 2) == approx(20)
    overhang = map_reader(drilled(TABLE, block(40, (15, -5, -5))), "overhang", slicer=SLICER)
    assert overhang((2, 10, 10)) == approx(90)
    assert np.isnan(overhang((18, 10, 10)))
    with pytest.raises(MeshCueError, match="not a closed mesh"):
        map_reader(drilled(BASE, LIDLESS), "thickness", slicer=SLICER)
