import itertools

from pytest import approx

from models3d.geometry.checks.asm.meetings import pairs_of
from models3d.geometry.importing import read_model
from models3d.geometry.scene import Part, Scene
from models3d.geometry.source import Source
from tests import cad_builder
from tests.geometry.checks.judging import block, judged, mesh, passes, scene, subject, trips
from tests.geometry.checks.test_geo import LIDLESS
from tests.geometry.meshes import placement


def beside(x):
    return scene(block(10), block(10, (x, 0, 0)))


def test_overlap_has_its_volume_and_touching_has_none():
    result = trips("ASM-001", beside(8), (8, 0, 0), 10)
    assert (result.value, result.places[0].other_part_id) == (approx(200), 1)
    assert trips("ASM-001", scene(block(10), block(2, (4, 4, 4))), 4, 6).value == approx(8)
    assert all(passes(f"ASM-00{number}", beside(10)) for number in (1, 2, 3))
    assert judged("ASM-001", scene(LIDLESS, block(10, (15, 5, 5)))).status == "skip"


def test_a_narrow_gap_and_a_lone_part_are_found():
    assert trips("ASM-002", beside(10.05), (10, 0, 0), 10).value == approx(0.05)
    assert passes("ASM-002", beside(10.1))
    assert trips("ASM-003", scene(block(10), block(10, (10, 0, 0)), block(1, (40, 0, 0))), (40, 0, 0), 41).value == 1


def test_a_cad_pin_that_fills_its_hole_neither_overlaps_nor_lacks_clearance(tmp_path):
    def read(shape):
        cad_builder.write_step(path := tmp_path / "part.step", shape)
        return read_model(Source(path.name, path, {}))[1].meshes[0]

    ring = read(cad_builder.cut(cad_builder.cylinder(60, 10), cad_builder.cylinder(20, 10)))
    model = Scene(
        [ring, read(cad_builder.cylinder(20, 30))],
        [Part("ring", 0), Part("pin", 1, placement(move=(0, 0, -5), turn=(0, 0, 7)))],
    )
    assert all(passes(f"ASM-00{number}", model) for number in (1, 2, 3))


def test_a_thousand_parts_are_not_tested_pair_by_pair():
    moves = [[10 * step for step in steps] for steps in itertools.product(range(10), repeat=3)]
    moves[-1][0] -= 1
    model = Scene([mesh(block(10))], [Part("", 0, placement(move=move)) for move in moves])
    pairs = pairs_of(subject(model))
    assert len(pairs) < 11_000
    assert len({pair.meeting for pair in pairs}) < 30
    assert trips("ASM-001", model, (89, 90, 90), (90, 100, 100)).value == approx(100)
