from collections import defaultdict

import numpy as np
import pytest

from models3d.geometry.topology import find_edges, side_ends


@pytest.mark.parametrize("seed", range(8))
def test_edges_list_the_sides_that_share_both_ends(seed):
    triangles = np.random.default_rng(seed).integers(2 + 2 * seed, size=(50, 3), dtype=np.int32)
    expected = defaultdict(set)
    for index, corners in enumerate(triangles.tolist()):
        for corner in range(3 if len(set(corners)) == 3 else 0):
            expected[frozenset((corners[corner], corners[corner - 2]))].add(3 * index + corner)
    edges = find_edges(triangles)
    spans = zip(side_ends(triangles, edges.last).tolist(), edges.starts, edges.counts, strict=True)
    assert {frozenset(ends): set(edges.sides[start : start + count]) for ends, start, count in spans} == expected
    assert len(edges.counts) == len(expected)
