import numpy as np
import pytest
import trimesh
from pytest import approx

from tests import cad_builder, stl_builder
from tests.servers import refused


def publish_two(review, layout):
    boxes = {"base.stl": stl_builder.box(), "lid.stl": stl_builder.box(origin=(0, 0, 10.5))}
    review.agent.open(file=[review.agent.rest.upload(data, name) for name, data in boxes.items()], layout=layout)


def test_every_way_of_naming_a_thing(review, tmp_path):
    review.publish(
        cad_builder.write_step(tmp_path / "p.step", cad_builder.plate_with_hole(), "lid").read_bytes(), "p.step"
    )
    review.agent.mark(point=(22.5, 10, 3))
    measure = review.agent.measure
    hole = measure(a="feature:A")
    assert (hole["diameter"], hole["depth"], hole["thickness"], hole["exact"]) == (5, 6, approx(17.5, abs=0.01), True)
    assert hole["area"] == approx(30 * np.pi, rel=1e-5)
    assert measure(a="a")["diameter"] == 5
    assert measure(a=hole["a"]["id"], b="feature:0,5,3", version="v1")["center_distance"] == 20
    assert measure(a="LID")["volume"] == measure(a=0)["volume"] == approx(4800 - 37.5 * np.pi, rel=1e-5)
    assert measure(a="edge: 22.6, 10, 6")["diameter"] == 5
    assert measure(a="edge:22.6,10,6", b="edge:20,0,6")["distance"] == 7.5
    assert measure(a=[21, 11, 3], b="lid")["distance"] == approx(2.5 - 2**0.5, rel=1e-5)
    span = measure(a="surface:5,5,9", b="(8 9 6)")
    assert (span["distance"], span["delta"], span["points"]) == (5, [3, 4, 0], [[5, 5, 6], [8, 9, 6]])
    with refused("INVALID_INPUT", saying="needs `version`"):
        measure(a=hole["a"]["id"])


@pytest.mark.parametrize(
    ("text", "code", "saying"),
    [
        ("surface:900,0,0", "NO_SURFACE", "from the model"),
        ("edge:1,2", "INVALID_INPUT", "three numbers"),
        ("nan,0,0", "INVALID_INPUT", "finite"),
        ("sphere:0,0,0,-1", "INVALID_INPUT", "`fit` returned"),
        ("plane:0,0,0,0,0,0", "INVALID_INPUT", "no length"),
        ("0:99", "INVALID_INPUT", "no triangle 99"),
        ("7:0", "INVALID_INPUT", "no part 7"),
        ("bxo", "NOT_FOUND", "box"),
    ],
)
def test_a_thing_that_is_not_there_is_refused(review, text, code, saying):
    review.publish()
    with refused(code, saying=saying):
        review.agent.measure(a=text, version="v1")


def test_an_unsent_mark_is_only_its_authors(review):
    review.publish()
    review.pin()
    assert review.person.measure(a="A")["thickness"] == 10
    for other in (review.agent, review.teammate):
        for text in ("A", "mark:A", "edge:A"):
            with refused("NOT_FOUND"):
                other.measure(a=text)
        with refused("NOT_FOUND"):
            other.fit(kind="plane", mark="A")


def test_a_name_that_is_both_a_mark_and_a_part_must_say_which(review):
    review.publish(file_name="A.stl")
    review.agent.mark(point=(5, 5, 10))
    with refused("INVALID_INPUT", saying="part:A"):
        review.agent.measure(a="A")
    assert review.agent.measure(a="part:A")["volume"] == 1000


def test_files_in_place_are_measured_in_the_first_ones_units(review):
    publish_two(review, "in_place")
    gap = review.agent.measure(a="base", b="lid")
    assert (gap["distance"], gap["contact"], gap["b"]["part_id"]) == (0.5, "clear", 1)
    review.agent.declare(file="base.stl", units="cm")
    review.agent.declare(file="lid.stl", units="mm")
    inside = review.agent.measure(a="base", b="lid")
    assert (inside["units"], inside["contact"], inside["overlap_volume"]) == ("cm", "overlapping", 1)


def test_nothing_lies_between_files_side_by_side(review):
    publish_two(review, "side_by_side")
    with refused("INVALID_INPUT", saying="side by side"):
        review.agent.measure(a="base", b="lid")
    with refused("INVALID_INPUT", saying="`file`"):
        review.agent.section(point=(0, 0, 12), normal=(0, 0, 1))
    assert review.agent.measure(a="lid", b="5,5,0")["distance"] == 10.5
    assert review.agent.query(point=(5, 5, 0), file="lid.stl")["hits"][0]["part_id"] == 1


@pytest.mark.parametrize("seed", range(3))
def test_a_noisy_sphere_pair_gives_its_centre_distance(review, seed):
    random, sphere, corners = np.random.default_rng(seed), trimesh.creation.icosphere(4), []
    centres = np.array([[0, 0, 0], [36, 48, 0]])
    for centre in centres:
        radii = 12.5 + random.normal(0, 0.02, len(sphere.vertices))
        radii += (random.random(len(radii)) < 0.02) * random.uniform(0.2, 1.5, len(radii))
        corners.append((centre + sphere.vertices * radii[:, None])[sphere.faces])
    review.publish(stl_builder.stl(np.concatenate(corners)))
    grown = [review.agent.fit(kind="sphere", point=(x, y, 12.5)) for x, y, _ in centres.tolist()]
    within = [review.agent.fit(kind="sphere", point=centre, radius=15) for centre in centres.tolist()]
    for first, second in (grown, within):
        answer = review.agent.measure(a=first["element"], b=second["element"]["id"])
        assert answer["center_distance"] == approx(60, abs=0.005)
        assert (answer["distance"], first["residual"]) == approx((35, 0.02), abs=0.005)


def test_the_shell_takes_things_as_they_are_typed(review, server):
    review.publish()
    answer = server.cli("measure", "--project", review.project, "--a", "-3,5,5", "--b", "box")
    assert answer["distance"] == 3
