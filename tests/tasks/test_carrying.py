"""Pins on the next version."""

from collections import Counter

import numpy as np
import pytest
from pytest import approx

from benchmarks.meshes import lumpy_torus, write_mesh
from models3d.tasks import scenes
from models3d.tasks.carrying import carry, put_back
from reviews.feedback.requirements import judge
from tests.cad_builder import box, cut, cylinder, plate_with_hole, write_step
from tests.designs.building import read, write_stl
from tests.designs.solids import filleted, fuse
from tests.gltf_builder import GltfBuilder
from tests.revisions.scoring import score_pair
from tests.revisions.storing import place, side

HOLE, TOP, BOTTOM, END = (22.5, 10, 3), (5, 5, 6), (5, 5, 0), (40, 5, 3)


def pins(old, new, *points):
    return carry(old, new, [[place(old, point)] for point in points])


def told(results):
    return [(result.status, result.text) for result in results]


def verdict(anchors, quantity, **limits):
    return judge({"quantity": quantity, "unit": "mm", **limits}, anchors, None, "mm", "mm").verdict


def test_seeded_revisions_give_every_mark_its_true_fate(tmp_path):
    total = Counter()
    for number in (2, 5, 8, 11):
        counts, faults = score_pair(7, number, tmp_path, ["STEP to STL"])
        total += counts["STEP to STL"]
        assert not faults
    assert total["true"] == total["marks"] > total["nearest true"]


def test_a_pin_stays_on_the_bore_when_a_counterbore_takes_its_spot(version):
    old, new = version(plate_with_hole()), version(cut(plate_with_hole(6), cylinder(10, 4, (20, 10, 2))))
    hole, top = pins(old, new, HOLE, TOP)
    assert told([hole, top]) == [("changed", "Ø5 → Ø6, counterbore Ø10 added"), ("unchanged", None)]
    assert hole.anchors[0]["point"] == approx((23, 10, 2), abs=0.05)
    assert hole.anchors[0].keys() == place(new, (23, 10, 1)).keys()


def test_a_thicker_plate_moves_one_face_and_tells_of_the_wall_behind_the_other(version):
    results = pins(version(box(40, 20, 6)), version(box(40, 20, 8)), TOP, BOTTOM, END)
    assert told(results) == [("changed", "face moved 2 outward"), ("unchanged", "wall 6 → 8"), ("unchanged", None)]


def test_a_spot_that_was_drilled_away_has_changed_and_passes_no_thickness(version):
    (result,) = pins(version(box(40, 20, 6)), version(plate_with_hole()), (19, 10, 6))
    assert (result.status, result.anchors[0]["normal"]) == ("changed", approx((0, 0, 1)))
    assert verdict(result.anchors, "thickness", min=3) == "unknown"


def test_the_top_of_a_deleted_boss_is_lost_and_not_put_on_the_face_below(version):
    old = version(fuse(box(40, 20, 6), cylinder(6, 1, (20, 10, 6))))
    assert pins(old, version(box(40, 20, 6)), (20, 10, 7))[0].status == "lost"


def test_a_hole_that_may_have_become_either_of_two_is_lost_with_both_on_offer(version):
    old, new = version(plate_with_hole()), version(cut(box(40, 20, 6), *(cylinder(5, 6, (x, 10, 0)) for x in (10, 31))))
    (result,) = pins(old, new, HOLE)
    assert (result.status, [offer.text for offer in result.candidates[:2]]) == ("lost", ["Ø5 through hole"] * 2)
    back = put_back(old, new, [place(old, HOLE)], place(new, result.candidates[0].point))
    assert (back.status, back.distance) == ("moved", approx(10, abs=0.1))


def test_a_whole_model_that_was_shifted_has_moved(version):
    (result,) = pins(version(plate_with_hole()), version(plate_with_hole(at=(3, 4, 0))), HOLE)
    assert (result.status, result.text, result.distance) == ("moved", "the whole model moved 5", approx(5))


@pytest.mark.parametrize("axes", [np.eye(3), [[1, 0, 0], [0, 0, -1], [0, 1, 0]]])
def test_step_followed_by_glb_is_no_change_whether_or_not_it_was_turned_upright(tmp_path, axes):
    old = side(write_step(tmp_path / "plate.step", plate_with_hole()))
    mesh, builder = scenes.warm(old[0].artifact).meshes[0], GltfBuilder()
    builder.node("other", mesh=builder.mesh(builder.primitive(mesh.vertices @ axes / 1000, mesh.triangles)))
    (tmp_path / "plate.glb").write_bytes(builder.glb())
    results = pins(old, side(tmp_path / "plate.glb"), HOLE, TOP)
    assert told(results) == [("unchanged", None)] * 2
    assert results[1].anchors[0]["point"] == approx(np.array(TOP) @ axes / 1000, abs=1e-7)


def test_on_a_scan_only_the_raised_spot_has_changed(tmp_path):
    before, after = lumpy_torus(30_000), lumpy_torus(33_000)
    peak = before[0][before[0][:, 2].argmax()]
    after[0][:, 2] += 0.5 * np.exp(-(((after[0] - peak) / 6) ** 2).sum(axis=1))
    old, new = (side(write_mesh(tmp_path / f"{len(mesh[1])}.stl", *mesh)) for mesh in (before, after))
    raised, other = pins(old, new, peak, -peak)
    assert (raised.status, other.status) == ("changed", "unchanged")
    assert raised.anchors[0]["point"][2] == approx(peak[2] + 0.5, abs=0.05)


def test_a_mark_that_cannot_be_followed_loses_only_itself(version):
    old, new = version(plate_with_hole()), version(plate_with_hole(6))
    broken, sound = carry(old, new, [[place(old, TOP) | {"face": 10**6}], [place(old, HOLE)]])
    assert (broken.status, sound.status) == ("lost", "changed")


@pytest.mark.parametrize("sides", [12, 17, 40])
def test_the_true_thickness_of_a_faceted_tube_is_within_each_reading(tmp_path, sides):
    tube = side(write_stl(tmp_path / "tube.stl", cut(cylinder(20, 10), cylinder(14, 10, (0, 0, 0), (0, 0, 1))), sides))
    for angle in np.linspace(0, 1, 7):
        anchors = [place(tube, (10 * np.cos(angle), 10 * np.sin(angle), 4))]
        assert verdict(anchors, "thickness", min=3.001) != "pass"
        assert verdict(anchors, "thickness", max=2.999) != "pass"
        assert verdict(anchors, "thickness", min=1) == "pass"


def test_a_hole_that_went_to_the_other_end_has_moved_and_the_plate_has_not_turned(version):
    old, new = (version(cut(box(40, 20, 6), cylinder(5, 6, (x, 10, 0)))) for x in (10, 30))
    assert told(pins(old, new, (12.5, 10, 3), END)) == [("moved", "moved 20"), ("unchanged", None)]


def test_a_face_that_was_raised_and_cut_in_two_is_followed_on_both_pieces(version):
    old, new = version(box(40, 20, 6)), version(cut(box(40, 20, 8), box(4, 20, 3, (18, 0, 5))))
    assert told(pins(old, new, TOP, (35, 5, 6))) == [("changed", "face moved 2 outward")] * 2


def test_a_fillet_has_changed_when_the_boss_that_it_runs_around_grows_a_little(version):
    old, new = (
        version(filleted(fuse(box(40, 20, 6), cylinder(diameter, 6, (20, 10, 6))), 1.5, (20 + diameter / 2, 10, 6)))
        for diameter in (10, 10.1)
    )
    assert pins(old, new, (25.44, 10, 6.44))[0].status == "changed"


def test_a_pin_in_a_hole_of_an_inside_out_mesh_keeps_its_side(tmp_path):
    def inside_out(diameter):
        mesh = read(write_step(tmp_path / "part.step", plate_with_hole(diameter))).meshes[0]
        return side(write_mesh(tmp_path / "part.stl", mesh.vertices, mesh.triangles[:, ::-1]), units="mm")

    (hole,) = pins(inside_out(5), inside_out(6.6), HOLE)
    assert hole.anchors[0]["point"] == approx((23.3, 10, 3), abs=0.2)
