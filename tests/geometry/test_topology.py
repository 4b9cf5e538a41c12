from collections import defaultdict

import numpy as np
import pytest
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from models3d.geometry.topology import connected_labels, find_edges, side_ends


@pytest.mark.parametrize("first_vertex", [0, 2**30])
@pytest.mark.parametrize("seed", range(8))
def test_edges_list_the_sides_that_share_both_ends(seed, first_vertex):
    triangles = first_vertex + np.random.default_rng(seed).integers(2 + 2 * seed, size=(50, 3), dtype=np.int32)
    expected = defaultdict(set)
    for index, corners in enumerate(triangles.tolist()):
        for corner in range(3 if len(set(corners)) == 3 else 0):
            expected[frozenset((corners[corner], corners[corner - 2]))].add(3 * index + corner)
    edges = find_edges(triangles)
    spans = zip(side_ends(triangles, edges.last).tolist(), edges.starts, edges.counts, strict=True)
    assert {frozenset(ends): set(edges.sides[start : start + count]) for ends, start, count in spans} == expected
    assert len(edges.counts) == len(expected)


@pytest.mark.parametrize("reach", [3, 50_000])
def test_many_links_get_the_labels_that_scipy_gives(reach):
    random, count = np.random.default_rng(reach), 50_000
    first = random.integers(count, size=45_000, dtype=np.int32)
    second = (first + random.integers(-reach, reach, size=len(first), dtype=np.int32)) % count
    links = coo_array((np.ones(len(first)), (first, second)), shape=(count, count))
    assert np.array_equal(connected_labels(count, first, second), connected_components(links, directed=False)[1])
