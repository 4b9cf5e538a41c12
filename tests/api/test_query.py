from pytest import approx

from tests import cad_builder
from tests.servers import refused


def test_each_point_gets_its_nearest_place_or_a_miss(review):
    review.publish()
    near, far = review.agent.query(points=[(3, 4, 12), (900, 0, 0)])["hits"]
    assert (near["point"], near["normal"], near["distance"], near["part"]) == ([3, 4, 10], [0, 0, 1], 2, "box")
    assert list(far) == ["miss"]


def test_rays_and_points_land_on_the_true_cad_surface(review, tmp_path):
    review.publish(cad_builder.write_step(tmp_path / "p.step", cad_builder.plate_with_hole()).read_bytes(), "p.step")
    wall, through = review.agent.query(points=[(20, 10, 3)] * 2, directions=[(3, 4, 0), (0, 0, 1)])["hits"]
    assert wall["point"] == approx([21.5, 12, 3], abs=1e-7)
    assert "miss" in through
    assert review.agent.query(point=(20.6, 10.8, 3))["hits"][0]["point"] == approx([21.5, 12, 3], abs=1e-7)


def test_a_region_lists_each_vertex_once_in_pages(review):
    review.publish()
    everything = [(10, 10, 10), (0, 0, 0)]
    page = review.agent.query(box=everything, limit=5)
    assert (page["count"], len(page["hits"]), page["more"]["left_out"]) == (8, 5, 3)
    assert review.agent.query(box=everything, facing=(0, 0, 2))["bounds"] == [[0, 0, 10], [10, 10, 10]]
    assert review.agent.query(point=(0, 0, 0), radius=10)["count"] == 4
    assert "no such vertex" in review.agent.query(point=(5, 5, 5), radius=1)["note"]


def test_a_query_asks_one_thing(review):
    review.publish()
    with refused("INVALID_INPUT", saying="Give one of"):
        review.agent.query()
    with refused("INVALID_INPUT", saying="one for each"):
        review.agent.query(points=[(0, 0, 0)] * 3, directions=[(0, 0, 1)] * 2)
