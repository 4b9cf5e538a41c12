"""Edits of known size, between files that are meshed differently."""

import numpy as np
import pytest
from pytest import approx

from benchmarks.meshes import lumpy_torus
from models3d.geometry.features.describing import describe
from models3d.geometry.features.parts import feature_at
from models3d.geometry.matching import Model
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.scene import Mesh, Part, Scene
from tests.cad_builder import box, cut, cylinder
from tests.designs.building import build
from tests.designs.drawing import draw
from tests.designs.solids import ball, filleted, fuse
from tests.geometry import meshes
from tests.geometry.comparing.cases import compare, saved
from tests.geometry.meshes import alone, placement


def plate(*holes, thickness=8):
    return cut(box(100, 60, thickness), *holes)


def rod(diameter, x=20, z=0):
    return cylinder(diameter, 20, (x, 20, z))


EDITS = {
    "Ø5 → Ø6.6": (plate(rod(5)), plate(rod(6.6)), "removed", 0.8),
    "Ø80 → Ø80.4": (cylinder(80, 30), cylinder(80.4, 30), "added", 0.2),
    "flat face moved 0.2": (plate(rod(5)), plate(rod(5), thickness=8.2), "added", 0.2),
    "Ø1 blind hole, 0.2 deep added": (plate(), plate(rod(1, 40, 7.8)), "removed", 0.2),
    "Ø6 boss, 12 high removed": (fuse(plate(), rod(6)), plate(), "removed", 12),
    "Ø5 through hole moved 15": (plate(rod(5), rod(8, 70)), plate(rod(5, 35), rod(8, 70)), "reshaped", 4),
    "R2 outside fillet added": (plate(), filleted(plate(), 2, (0, 0, 4)), "removed", 2 * 2**0.5 - 2),
}


@pytest.mark.parametrize("sides", [(None, 16), (24, 36)])
@pytest.mark.parametrize("text", EDITS)
def test_one_edit_is_one_change_with_its_depth(tmp_path, text, sides):
    before, after, kind, depth = EDITS[text]
    found = compare(saved(tmp_path, before, sides[0]), saved(tmp_path, after, sides[1]))
    assert [(one.text, one.kind, one.distance) for one in found.changes] == [(text, kind, approx(depth, rel=0.02))]
    assert [feature.text for feature in found.features] == [text]


@pytest.mark.parametrize("sides", [None, 24])
@pytest.mark.parametrize(
    ("before", "after"),
    [
        (lambda: plate(rod(5)), lambda: plate(rod(6.6))),
        (lambda: plate(rod(5)), lambda: plate(rod(3))),
        (lambda: plate(rod(5)), lambda: plate(rod(5, 21))),
        (lambda: plate(), lambda: plate(rod(1, 40, 7.8))),
        (lambda: plate(rod(5)), lambda: plate(rod(5), thickness=8.2)),
        (lambda: plate(rod(5)), lambda: plate(rod(5), thickness=7)),
        (lambda: fuse(plate(), rod(6)), lambda: fuse(plate(), rod(7))),
        (lambda: fuse(plate(), rod(6)), lambda: fuse(plate(), rod(5))),
    ],
)
def test_a_mark_at_a_changes_point_is_on_its_feature_and_not_across_a_rim(tmp_path, before, after, sides):
    new = saved(tmp_path, after(), sides)
    found = compare(saved(tmp_path, before(), sides), new)
    (change,), (feature,) = found.changes, found.features
    anchor, gap = nearest_anchor(new, change.point)
    assert describe(feature_at(new, anchor.part, anchor.face), 0).id == feature.id
    assert gap < 0.002


@pytest.mark.parametrize("seed", range(4))
def test_meshing_again_is_no_change(tmp_path, seed):
    shape = build(draw(seed))[0] if seed else ball(100)
    found = compare(saved(tmp_path, shape), saved(tmp_path, shape, 12))
    assert (found.changes, found.parts, found.features, found.max_distance) == ([], None, None, 0)


@pytest.mark.parametrize("sides", [8, 12])
@pytest.mark.parametrize(
    "shape",
    [
        lambda: filleted(plate(cylinder(49, 8, (50, -20, 0))), 0.1),
        lambda: cut(plate(rod(12, 70)), cylinder(16, 8, (30, -7.6, 0))),
        lambda: cut(plate(rod(12, 70)), cylinder(8, 60, (30, 0, 11.9), (0, 1, 0))),
    ],
)
def test_narrow_fillets_and_arcs_of_a_step_or_two_are_no_change_on_a_coarse_mesh(tmp_path, shape, sides):
    cad, coarse = saved(tmp_path, shape()), saved(tmp_path, shape(), sides)
    assert (compare(cad, coarse).changes, compare(coarse, cad).changes) == ([], [])


@pytest.mark.parametrize(
    ("before", "tool", "sides", "depth"),
    [
        (lambda: cylinder(20, 30), lambda: box(5, 20, 10, (9.9, -10, 20)), 64, 0.1),
        (lambda: plate(rod(40, 70)), lambda: cylinder(2, 1, (10, 50, 7.95)), 12, 0.05),
        (lambda: plate(rod(30, 70)), lambda: ball(6, (15, 45, 10.9)), 12, 0.1),
        (lambda: plate(rod(30, 70)), lambda: rod(30.1, 70), 12, 0.05),
    ],
)
def test_an_edit_smaller_than_the_facets_sag_is_still_found(tmp_path, before, tool, sides, depth):
    after = cut(before(), tool())
    for old, new in ((None, sides), (sides, None)):
        found = compare(saved(tmp_path, before(), old), saved(tmp_path, after, new))
        assert [change.distance for change in found.changes] == [approx(depth, rel=0.1)]


def test_two_dents_in_one_large_triangle_are_two_changes(tmp_path):
    dents = [cylinder(2, 1, (x, 5, 7.8)) for x in (40, 50)]
    found = compare(saved(tmp_path, plate(), 24), saved(tmp_path, plate(*dents), 24))
    assert sorted(np.mean(change.bounds, axis=0)[0] for change in found.changes) == approx([40, 50], abs=0.05)
    assert found.volume[0] - found.volume[1] == approx(2 * np.pi * 0.2, rel=0.05)


@pytest.mark.parametrize("counts", [(6_000, 9_000), (210_000, 220_000)])
def test_a_bump_is_found_on_a_freeform_mesh_that_was_meshed_again(counts):
    (old, old_faces), (new, new_faces) = map(lumpy_torus, counts)
    before, height = alone(Mesh(old, old_faces.astype(np.int32))), 1.5 if counts[0] < 10_000 else 0.2
    assert compare(before, alone(Mesh(new.copy(), new_faces.astype(np.int32)))).changes == []
    new[:, 2] += height * np.clip(2 - np.linalg.norm(new - (35, 0, 14), axis=1) / 4, 0, 1)
    [change] = compare(before, alone(Mesh(new, new_faces.astype(np.int32)))).changes
    assert (change.kind, change.distance) == ("added", approx(height, rel=0.15))


@pytest.mark.parametrize("sides", [None, 24])
def test_holes_that_are_resized_and_go_with_the_parts_corners_are_the_same_holes(tmp_path, sides):
    def lid(width, screw):
        return cut(box(width, 40, 3), *(cylinder(screw, 3, (x, y, 0)) for x in (8, width - 8) for y in (8, 32)))

    found = compare(saved(tmp_path, lid(60, 3.4), sides), saved(tmp_path, lid(80, 4.5), sides))
    holes = [feature.text for feature in found.features if feature.kind == "hole"]
    assert sorted(holes) == ["Ø3.4 → Ø4.5"] * 2 + ["Ø3.4 → Ø4.5, moved 20"] * 2


def test_a_small_edit_far_from_the_origin_keeps_its_words(tmp_path):
    old, new = (saved(tmp_path, plate(rod(size)), 24).meshes[0] for size in (5, 5.2))
    old, new = (alone(Mesh(mesh.vertices + np.array([5e5, 5.4e6, 300]), mesh.triangles)) for mesh in (old, new))
    assert [change.text for change in compare(old, new).changes] == ["Ø5 → Ø5.2"]


def test_winding_units_and_up_axis_change_nothing(tmp_path):
    old, new = (saved(tmp_path, plate(rod(size)), 24).meshes[0] for size in (5, 6.6))
    turned = Mesh(new.vertices[:, [0, 2, 1]] * (1e-3, 1e-3, -1e-3), new.triangles[:, ::-1].copy())
    found = compare(alone(old), Model(alone(turned), "part", 1000, "y"))
    assert [(one.kind, one.text) for one in found.changes] == [("removed", "Ø0.005 → Ø0.0066")]
    assert (found.max_distance, found.size[0]) == (approx(0.0008, rel=0.01), approx((0.1, 0.008, 0.06)))


def test_parts_that_came_went_moved_or_changed():
    base, pin, longer, knob = meshes.box((80, 40, 4)), meshes.box((2, 3, 10)), meshes.box((2, 3, 11)), meshes.sphere(2)

    def assembly(shapes, *parts):
        return Scene(shapes, [Part(name, mesh, placement(move=at)) for name, mesh, at in parts])

    old = assembly(
        [base, pin, meshes.box((9, 7, 5)), meshes.cylinder(6, 20)],
        *[("base", 0, (0, 0, 0)), ("pin 1", 1, (-30, 0, 7)), ("pin 2", 1, (-20, 0, 7))],
        *[("block", 2, (0, 0, 4.5)), ("post", 3, (30, 0, 12))],
    )
    new = assembly(
        [base, longer, meshes.box((9, 7, 5)), knob],
        *[("floor", 0, (0, 0, 0)), ("pin 1", 1, (-30, 0, 7.5)), ("pin 2", 1, (-20, 0, 7.5))],
        *[("block", 2, (3, 4, 4.5)), ("knob", 3, (10, 15, 3))],
    )
    found = compare(old, new)
    statuses = {"knob": "added", "post": "removed", "block": "moved", "pin 1": "changed", "pin 2": "changed"}
    assert {part.part: part.status for part in found.parts} == statuses | {"floor": "renamed"}
    depths = {"knob": 2, "post": 20, "block": 5, "pin 1": 1, "pin 2": 1}
    assert {change.part: change.distance for change in found.changes} == approx(depths, rel=0.01)
    assert [np.mean(one.bounds, axis=0)[0] for one in found.changes if "pin" in one.part] == approx([-30, -20], abs=0.1)


def test_a_face_that_a_drawn_mesh_has_lost_is_a_change():
    whole = meshes.box((10, 20, 30))
    found = compare(alone(whole), alone(Mesh(whole.vertices, whole.triangles[1:])))
    assert (len(found.changes), found.volume) == (1, (6000, None))


@pytest.mark.parametrize("sides", [None, 24])
def test_a_hole_that_came_or_went_is_no_part_of_the_moved_face_that_it_pierces(tmp_path, sides):
    thick, thin = saved(tmp_path, plate(rod(5)), sides), saved(tmp_path, plate(rod(5), rod(10, 70), thickness=6), sides)
    for before, after, word, kind in ((thick, thin, "added", "removed"), (thin, thick, "removed", "added")):
        changes = {change.text: change for change in compare(before, after).changes}
        assert set(changes) == {"flat face moved 2", f"Ø10 through hole {word}"}
        hole = changes[f"Ø10 through hole {word}"]
        assert (hole.kind, np.array(hole.bounds)[:, 0]) == (kind, approx((65, 75), abs=1))


def tray(wall=2, height=22, length=80):
    return cut(box(length, 50, height), box(length - 2 * wall, 50 - 2 * wall, height, (wall, wall, 2)))


CORNER = 0.4 * 2**0.5
TOUCHING = {
    "taller, with thicker walls": (
        tray,
        lambda: tray(2.4, 24),
        {"flat face moved 0.4 (4×)": CORNER, "flat face moved 2": 2},
    ),
    "thicker walls alone": (tray, lambda: tray(2.4), {"flat face moved 0.4 (4×)": CORNER}),
    "longer, inside and out": (tray, lambda: tray(length=86), {"flat face moved 6 (2×)": 6}),
    "thinner, with a wider hole": (
        lambda: plate(rod(5)),
        lambda: plate(rod(6.6), thickness=7.5),
        {"flat face moved 0.5": 0.5, "Ø5 → Ø6.6": 0.8},
    ),
    "thinner, with a hole elsewhere": (
        lambda: plate(rod(5), rod(8, 70)),
        lambda: plate(rod(5, 23), rod(8, 70), thickness=7.5),
        {"flat face moved 0.5": 0.5, "Ø5 through hole moved 3": 2.5},
    ),
}


@pytest.mark.parametrize("sides", [None, 24])
@pytest.mark.parametrize("case", TOUCHING)
def test_edits_that_touch_are_told_apart_in_both_directions(tmp_path, case, sides):
    before, after, depths = TOUCHING[case]
    old, new = saved(tmp_path, before(), sides), saved(tmp_path, after(), sides)
    assert {change.text: change.distance for change in compare(old, new).changes} == approx(depths, rel=0.2)
    assert sorted(one.distance for one in compare(new, old).changes) == approx(sorted(depths.values()), rel=0.2)
