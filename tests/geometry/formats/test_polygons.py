import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from models3d.geometry.formats.polygons import triangulate


def signed_areas(flat, triangles):
    (ax, ay), (bx, by) = (
        (flat[triangles[:, 1]] - flat[triangles[:, 0]]).T,
        (flat[triangles[:, 2]] - flat[triangles[:, 0]]).T,
    )
    return (ax * by - ay * bx) / 2


def test_random_concave_polygons_are_covered_once_with_their_own_winding():
    random = np.random.default_rng(3)
    sizes = random.integers(3, 12, 400)
    outlines = []
    for size in sizes:
        angles = (np.arange(size) + random.uniform(0, 0.4, size)) * 2 * np.pi / size
        outlines.append(np.stack((np.cos(angles), np.sin(angles)), axis=1) * random.uniform(0.05, 1, (size, 1)))
    turned = [Rotation.random(rng=random).apply(np.pad(flat, ((0, 0), (0, 1)))) + 100 for flat in outlines]
    triangles = triangulate(np.concatenate(turned), np.arange(sizes.sum(), dtype=np.int32), sizes)
    pieces = np.split(triangles, np.cumsum(sizes - 2)[:-1])
    for flat, own, first in zip(outlines, pieces, np.cumsum(sizes) - sizes, strict=True):
        areas = signed_areas(flat, own - first)
        x, y = flat.T
        assert (areas > 0).all()
        assert areas.sum() == pytest.approx((x @ np.roll(y, -1) - y @ np.roll(x, -1)) / 2)


@pytest.mark.parametrize("start", range(10))
def test_corners_on_straight_edges_and_repeated_ones_keep_the_count_and_the_outline(start):
    outline = [(0, 0), (1, 0), (2, 0), (2, 1), (2, 1), (1, 1), (1, 2), (0, 2), (0, 1.5), (0, 1)]
    flat = np.roll(np.array(outline, float), start, axis=0)
    triangles = triangulate(np.pad(flat, ((0, 0), (0, 1))), np.arange(10, dtype=np.int32), np.array([10]))
    edges = {(row[index], row[(index + 1) % 3]) for row in triangles.tolist() for index in range(3)}
    assert len(triangles) == 8
    assert np.abs(signed_areas(flat, triangles)).sum() == 3
    assert edges >= {(corner, (corner + 1) % 10) for corner in range(10)}


def test_a_convex_quad_is_cut_from_its_first_corner():
    square = np.array([(0, 0, 0), (1, 0, 0), (1, 1, 0.1), (0, 1, 0)])
    assert triangulate(square, np.arange(4, dtype=np.int32), np.array([4])).tolist() == [[0, 1, 2], [0, 2, 3]]
