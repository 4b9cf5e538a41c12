import numpy as np
import pytest

from models3d.geometry import weld as welding
from models3d.geometry.weld import weld


def assert_welds_like_a_dictionary(points):
    ranks = {}
    expected = [ranks.setdefault(tuple(row), len(ranks)) for row in points.tolist()]
    distinct, indices = weld(points)
    assert (distinct.dtype, indices.dtype) == (points.dtype, np.int32)
    assert indices.tolist() == expected
    assert list(map(tuple, distinct.tolist())) == list(ranks)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.int32])
@pytest.mark.parametrize("count", [0, 1, 300, 50_000])
def test_equal_points_merge_in_order_of_first_use_whatever_the_sign_of_zero(dtype, count):
    random = np.random.default_rng(count)
    assert_welds_like_a_dictionary(
        (random.integers(20, size=(count, 3)) * random.choice([-1.0, 1], (count, 3))).astype(dtype)
    )


def test_points_one_bit_apart_stay_apart_when_every_hash_collides(monkeypatch):
    monkeypatch.setattr(welding, "_MULTIPLIER", np.uint64(0))
    steps = np.random.default_rng(1).integers(9, size=(3_000, 3))
    assert_welds_like_a_dictionary(1 + steps * np.finfo(np.float64).eps)
