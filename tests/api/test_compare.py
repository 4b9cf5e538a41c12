"""Comparing versions, for the agent and for the page."""

import io
import json

import numpy as np
import pytest
import trimesh
from PIL import Image
from pytest import approx

from tests import cad_builder
from tests.cad_builder import cut, cylinder
from tests.servers import refused
from tests.stl_builder import box

ON_THE_HOLE, ON_THE_TOP = (12.4, 20, 3), (30, 8, 6)
THROUGH_THE_HOLES = {"point": [0, 20, 0], "normal": [0, -1, 0]}


@pytest.fixture
def publish(review, tmp_path):
    def plate(*diameters):
        holes = [cylinder(size, 6, (10 + 40 * index, 20, 0)) for index, size in enumerate(diameters) if size]
        cad_builder.write_step(tmp_path / "plate.step", cut(cad_builder.box(60, 40, 6), *holes), "plate")
        return review.publish((tmp_path / "plate.step").read_bytes(), "plate.step")

    plate(5, 4)
    return plate


def fetch(review, download):
    return review.agent.rest.raw("GET", download["url"][download["url"].index("/api/") :]).body


def asked(review, **fields):
    return {change.get("text"): change["marks"] for change in review.agent.compare(**fields)["changes"]}


def test_a_change_is_tied_to_the_mark_that_asked_and_another_is_unrequested(review, publish):
    review.pin(ON_THE_HOLE)
    review.pin(ON_THE_TOP)
    review.person.submit()
    publish(6.6, 3)
    answer = review.agent.compare()
    wider, narrower = answer["changes"]
    assert (answer["version"], answer["against"], answer["units"], answer["unrequested"]) == ("v2", "v1", "mm", 1)
    assert (wider["text"], wider["kind"], wider["marks"], "unrequested" in wider) == (
        "Ø5 → Ø6.6",
        "removed",
        ["A"],
        False,
    )
    assert (narrower["text"], narrower["kind"], narrower["marks"], narrower["unrequested"]) == (
        "Ø4 → Ø3",
        "added",
        [],
        True,
    )
    assert answer["max_distance"] == wider["distance"] == approx(0.8, abs=0.003)
    assert answer["volume"] == approx([14400 - 1.5 * np.pi * area for area in (25 + 16, 6.6**2 + 9)])
    assert [part["status"] for part in answer["parts"]] == ["changed"]
    page = review.agent.compare(limit=1)
    assert (page["changes"], page["unrequested"], page["more"]["offset"]) == ([wider], 1, 1)


def test_marks_are_tied_afresh_and_some_ask_for_nothing(review, publish):
    review.pin(ON_THE_HOLE)
    review.pin((51.9, 20, 3), requirement={"quantity": "keep"})
    review.person.submit()
    publish(None, 3)
    review.pin((51.4, 20, 3))
    review.person.submit()
    assert asked(review) == {"Ø5 through hole removed": ["A"], "Ø4 → Ø3": []}
    assert asked(review, version="v1", against="v2") == {"Ø5 through hole added": ["A"], "Ø3 → Ø4": []}
    review.person.reply(mark="A", state="withdrawn")
    assert review.agent.compare()["unrequested"] == 2


def test_a_first_version_has_nothing_to_compare_with(review):
    review.publish()
    with refused("INVALID_INPUT", saying="no parent"):
        review.agent.compare()
    with refused("NOT_FOUND"):
        review.agent.compare(against="v9")
    assert review.agent.compare(against="v1")["changes"] == []


def test_the_page_gets_the_other_versions_place_and_a_value_under_any_spot(review, publish):
    publish(6.6, 4)
    answer = review.person.compare(stage=True, map=True)
    assert answer["against_stages"] == [np.eye(4).ravel().tolist()]
    data = fetch(review, answer["download"])
    length = int.from_bytes(data[4:8], "little")
    manifest, body = json.loads(data[8 : 8 + length]), data[8 + length :]
    part = manifest["parts"][0]
    divisions = np.frombuffer(body, np.uint8, part["triangle_count"], part["divisions"]).astype(int)
    values = np.frombuffer(body, "<f4", (divisions**2).sum(), part["values"])

    def value_at(point):
        mark = review.pin(point)
        count, (_, u, v) = divisions[mark["face"]], mark["barycentric"]
        (i, across), (j, up) = divmod(count * u, 1), divmod(count * v, 1)
        return values[int((divisions[: mark["face"]] ** 2).sum() + j * (2 * count - j) + 2 * i + (across + up > 1))]

    assert (data[:4], manifest["unit"], manifest["reach"]) == (b"MCM1", "mm", approx(0.8, abs=0.01))
    assert (value_at((13.2, 20.3, 3.1)), value_at(ON_THE_TOP)) == (approx(-0.8, abs=0.01), 0)


def test_units_and_a_shift_of_the_whole_model_are_in_the_matrix(review):
    review.publish(box((10, 20, 30)), units="mm")
    review.publish(box((1, 2, 3), origin=(5, 0, 0)), units="cm")
    answer = review.agent.compare(stage=True)
    assert [(change["kind"], change["distance"]) for change in answer["changes"]] == [("moved", approx(5))]
    assert approx((6, 2, 3, 1), abs=1e-4) == np.reshape(answer["against_stages"], (4, 4)).T @ (10, 20, 30, 1)


def test_pictures_show_both_versions_and_a_section_counts_what_is_out_of_tolerance(review, publish):
    publish(6.6, 3.8)

    def pixels(**fields):
        answer = review.agent.render(against="v1", size=[480, 360], **fields)
        return answer, np.asarray(Image.open(io.BytesIO(fetch(review, answer["picture"]))).convert("RGB"), int)

    image = pixels()[1][:, :380]
    assert np.count_nonzero(image[..., 2] > image[..., 0] + 80) > 100
    pair = pixels(show="side_by_side", view="top")[0]
    assert pair["panels"][0]["camera"] == pair["panels"][1]["camera"]
    assert review.agent.pick(picture=pair["picture"]["id"], pixel=[360, 180])["part"] == "plate"
    with refused("INVALID_INPUT", saying="compared with"):
        review.agent.pick(picture=pair["picture"]["id"], pixel=[120, 180])
    assert (pixels(show="overlay")[1] != pixels()[1]).any()
    counts = [
        pixels(view="section", section=THROUGH_THE_HOLES, tolerance=limit)[0]["out_of_tolerance"]
        for limit in (0.05, 0.3, 1)
    ]
    assert counts == [4, 2, 0]
    with refused("INVALID_INPUT", saying="against"):
        review.agent.render(show="overlay")


def test_files_that_stand_side_by_side_are_not_measured_against_each_other(review):
    def files(**sizes):
        shapes = {name: trimesh.creation.box(size).export(file_type="stl") for name, size in sizes.items()}
        return [review.agent.rest.upload(data, f"{name}.stl") for name, data in shapes.items()]

    review.agent.open(file=files(base=(40, 30, 4)), units="mm")
    review.agent.open(file=files(base=(40, 30, 4), pin=(2, 3, 50)), units="mm")
    found = review.agent.compare()
    assert [(change["kind"], change["distance"]) for change in found["changes"]] == [("part_added", 50)]
    assert found["size"] == [[40, 30, 4]] * 2


def test_a_mark_that_asks_for_thicker_walls_has_not_asked_for_a_taller_box(review, tmp_path):
    def publish(wall, height):
        tray = cut(
            cad_builder.box(80, 50, height), cad_builder.box(80 - 2 * wall, 50 - 2 * wall, height, (wall, wall, 2))
        )
        review.publish(cad_builder.write_step(tmp_path / "tray.step", tray).read_bytes(), "tray.step")

    publish(2, 22)
    review.pin((40, 0, 10))
    review.person.submit()
    publish(2.4, 24)
    assert asked(review) == {"flat face moved 0.4 (4×)": ["A"], "flat face moved 2": []}
