import json
from functools import partial
from math import pi

import pytest
from pytest import approx

from models3d.tasks import locating
from tests.cad_builder import box, cut, cylinder, plate_with_hole, write_instances, write_step
from tests.designs.building import read, write_stl
from tests.servers import refused

ON_THE_HOLE = (22.5, 10, 3)


def publish(review, path):
    return review.publish(path.read_bytes(), path.name)


@pytest.fixture
def plate(review, tmp_path):
    publish(review, write_step(tmp_path / "plate.step", plate_with_hole()))


@pytest.mark.usefixtures("plate")
def test_a_mark_says_what_it_is_on(review):
    mark = review.pin((20, 12.5, 3))
    assert mark["thickness"] == 7.5
    assert mark["feature"] == {
        "id": mark["feature"]["id"],
        "kind": "hole",
        "text": "Ø5 through hole",
        "diameter": 5,
        "depth": 6,
        "through": True,
        "center": [20, 10, 3],
        "axis": [0, 0, 1],
        "exact": True,
        "hint": "may be M6 tap drill",
    }
    review.person.submit()
    assert review.agent.read()["submission"]["marks"][0]["feature"] == mark["feature"]


def test_a_curved_wall_is_as_thick_as_its_true_faces_say(review, tmp_path):
    publish(review, write_step(tmp_path / "tube.step", cut(cylinder(30, 10), cylinder(26.4, 10))))
    assert [review.pin(point)["thickness"] for point in [(9, 12.1, 5), (7, -11, 5)]] == [1.8, 1.8]


def test_a_hint_waits_for_the_units_even_after_sending(review, tmp_path):
    publish(review, write_stl(tmp_path / "plate.stl", plate_with_hole(6.6)))
    feature = review.pin((23.3, 10, 3))["feature"]
    assert (feature["text"], feature["exact"], feature["residual"] < 1e-4) == ("Ø6.6 through hole", False, True)
    assert "hint" not in feature
    review.person.submit()
    review.person.declare(units="mm")
    for marks in (review.agent.read()["submission"]["marks"], review.agent.marks()["marks"]):
        assert marks[0]["feature"]["hint"] == "may be M6 clearance"


@pytest.mark.usefixtures("plate")
def test_eight_marks_are_read_in_under_4800_bytes(review):
    for step in range(8):
        review.pin((20 + step / 7, 11, 1 + step / 3) if step % 2 else (3.7 * step, 4.31, 6), note="Make this larger")
    review.person.submit()
    assert len(json.dumps(review.agent.read(), ensure_ascii=False, separators=(",", ":")).encode()) < 4_800


@pytest.mark.usefixtures("plate")
def test_a_place_and_an_id_give_the_same_feature_and_leave_no_mark(review):
    at_place = review.person.feature(point=ON_THE_HOLE)
    assert (at_place["point"], at_place["normal"]) == (approx(ON_THE_HOLE, abs=0.2), approx([-1, 0, 0], abs=0.1))
    assert "triangles" not in at_place
    by_id = review.agent.feature(version="v1", feature=at_place["feature"]["id"], triangles=True)
    assert by_id["feature"] == at_place["feature"]
    assert f"0:{by_id['triangles'][0]}" == by_id["feature"]["id"]
    assert review.person.marks(state="unsent")["marks"] == []


@pytest.mark.usefixtures("plate")
def test_bad_input_is_refused(review):
    for fields, code, saying in [
        ({}, "INVALID_INPUT", "one of"),
        ({"point": ON_THE_HOLE, "feature": "0:1"}, "INVALID_INPUT", "one of"),
        ({"feature": "0:1"}, "INVALID_INPUT", "version"),
        ({"version": "v1", "feature": "hole"}, "INVALID_INPUT", "feature"),
        ({"version": "v1", "feature": "3:1"}, "INVALID_INPUT", "part 3"),
        ({"version": "v1", "feature": "0:999999"}, "INVALID_INPUT", "triangle 999999"),
        ({"point": [5000, 0, 0]}, "NO_SURFACE", "units"),
    ]:
        with refused(code, 422, saying):
            review.agent.feature(**fields)


def test_a_fault_in_recognition_keeps_the_place(tmp_path, monkeypatch, caplog):
    scene = read(write_stl(tmp_path / "plate.stl", plate_with_hole()))
    monkeypatch.setattr(locating.scenes, "warm", lambda artifact: scene)
    monkeypatch.setattr("models3d.geometry.features.parts.feature_at", lambda *_: 1 / 0)
    located = locating.examined("", partial(locating.near_point, "", (5, 5, 7), None), 0)
    assert (located.point, located.thickness, located.feature) == ((5, 5, 6), 6, None)
    assert "ZeroDivisionError" in caplog.text


def test_describe_groups_patterns_and_weighs_parts(review, tmp_path):
    corners = [(x, y, 0) for x in (5, 35) for y in (5, 15)]
    publish(review, write_step(tmp_path / "lid.step", cut(box(40, 20, 6), *(cylinder(3.2, 6, at) for at in corners))))
    answer = review.agent.describe()
    holes, part = answer["features"][0], answer["parts"][0]
    assert (holes["text"], holes["count"], holes["part_id"]) == ("4 × Ø3.2 through hole", 4, 0)
    assert sorted(member["center"] for member in holes["members"]) == [[x, y, 3] for x, y, _ in corners]
    for member in holes["members"]:
        assert review.agent.feature(version="v1", feature=member["id"])["feature"]["center"] == member["center"]
    assert part["volume"] == approx(4800 - 4 * pi * 1.6**2 * 6, rel=2e-6)
    assert (part["center_of_mass"], part["oriented_size"]) == ([20, 10, 3], [40, 20, 6])
    first, rest = review.agent.describe(limit=2), review.agent.describe(offset=2)
    assert (first["more"]["left_out"], first["features"] + rest["features"]) == (5, answer["features"])


def test_describe_lists_a_repeated_part_once_and_any_copy_on_request(review, tmp_path):
    publish(review, write_instances(tmp_path / "plates.step", 300, plate_with_hole()))
    answer = review.agent.describe()
    assert [feature["kind"] for feature in answer["features"]].count("hole") == 1
    assert "`part`" in answer["next"]
    hole = review.agent.describe(part="102")["features"][0]
    assert (hole["center"], hole["id"].split(":")[0]) == ([120, 60, 3], "102")


def test_ids_count_on_through_a_versions_files(review, tmp_path):
    files = [write_stl(tmp_path / f"{size}.stl", plate_with_hole(size)) for size in (4, 7)]
    review.agent.open(file=[review.agent.rest.upload(path.read_bytes(), path.name) for path in files])
    holes = [feature for feature in review.agent.describe()["features"] if feature["kind"] == "hole"]
    assert [(hole["part_id"], hole["diameter"]) for hole in holes] == [(0, approx(4)), (1, approx(7))]
    assert review.agent.feature(version="v1", feature=holes[1]["id"])["feature"]["text"] == "Ø7 through hole"
