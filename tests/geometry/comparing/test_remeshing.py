"""What a coarse mesh does besides cutting corners: it sags past other parts, and folds across spline faces."""

import numpy as np
import pytest
from pytest import approx

from models3d.geometry.comparing.regions import edits
from models3d.geometry.scene import Mesh, Part, Scene
from tests.cad_builder import box, cut, cylinder
from tests.designs.building import build
from tests.designs.drawing import draw
from tests.geometry import meshes
from tests.geometry.comparing.cases import compare, saved, study
from tests.geometry.meshes import alone


def depths(old, new):
    """Of the changes between the two as wholes, as parts are compared that an export has joined."""
    gauge = study(old, new).whole
    return [abs(region.values[region.peak]) for region in edits(gauge, gauge.resolution, 20_000).found]


def merged(*pieces):
    starts = np.cumsum([0, *(len(piece.vertices) for piece in pieces)])
    triangles = np.vstack([piece.triangles + start for piece, start in zip(pieces, starts, strict=False)])
    return alone(Mesh(np.vstack([piece.vertices for piece in pieces]), triangles.astype(np.int32)))


def plates(folder, bores, sides=None):
    """Two that overlap, with bores on one axis."""
    shapes = [cut(box(40, 40, 6, (-20, -20, 3 * row)), cylinder(bore, 9)) for row, bore in enumerate(bores)]
    own = [saved(folder, shape, sides).meshes[0] for shape in shapes]
    return merged(*own) if sides else Scene(own, [Part("lower", 0), Part("upper", 1)])


def test_a_facet_that_sags_past_another_part_is_no_change(tmp_path):
    cad, coarse = plates(tmp_path, (20, 19.7)), plates(tmp_path, (20, 19.7), 12)
    assert (depths(cad, coarse), depths(coarse, cad)) == ([], [])


def test_a_bore_that_grew_behind_another_part_is_a_change(tmp_path):
    assert depths(plates(tmp_path, (20, 19.7)), plates(tmp_path, (20.2, 19.7), 12)) == [approx(0.1, rel=0.05)]


@pytest.mark.parametrize(("seed", "sides"), [(7317, 24), (7319, 16)])
def test_slivers_along_the_rim_of_an_end_face_are_no_flats_on_its_wall(tmp_path, seed, sides):
    shape = build(draw(seed))[0]
    fine, coarse = saved(tmp_path, shape, 64), saved(tmp_path, shape, sides)
    assert (compare(fine, coarse).changes, compare(coarse, fine).changes) == ([], [])


def spindle(sides, rings, *, folded=False, dent=0):
    """An ellipsoid. When folded, a quarter of one ring is left out of the band above it, and capped by a fan."""
    around, up = np.meshgrid(np.arange(sides) * 2 * np.pi / sides, np.linspace(-1, 1, rings + 1) * np.pi / 2)
    up += 0.02 * np.sin(3 * around) * np.cos(up)
    x, y, z = 20 + 2 * np.cos(up) * np.cos(around), 1.6 * np.cos(up) * np.sin(around), 12 * np.sin(up)
    x[rings // 2, sides // 2] += dent
    grid = np.arange((rings + 1) * sides).reshape(-1, sides)
    ahead = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], ahead[:-1], ahead[1:], grid[:-1], ahead[1:], grid[1:]], axis=2)
    if folded:
        count = sides // 4
        low, high = grid[rings // 2 :][:2, : count + 1]
        fan = [(low[0], low[step], low[step + 1]) for step in range(1, count)]
        band = [(low[-(step >= count // 2)], high[step + 1], high[step]) for step in range(count)]
        quads[rings // 2, :count] = np.reshape([*fan, (low[0], low[-1], high[count // 2]), *band], (count, 6))
    return Mesh(np.stack([x, y, z], axis=2).reshape(-1, 3).round(9), quads.reshape(-1, 3).astype(np.int32))


@pytest.mark.parametrize(("dent", "count"), [(0, 0), (0.2, 1)])
def test_a_fold_across_a_freeform_face_is_no_change_but_a_dent_is(dent, count):
    fine = merged(spindle(48, 40), meshes.cylinder(5, 10, 48))
    coarse = merged(spindle(16, 10, folded=True, dent=dent), meshes.cylinder(5, 10, 12))
    assert (len(depths(fine, coarse)), len(depths(coarse, fine))) == (count, count)


def test_parts_that_an_export_joined_do_not_have_each_others_features_added(tmp_path):
    def plate(x):
        return cut(box(30, 20, 5, (x, 0, 0)), cylinder(4 + x / 10, 5, (x + 15, 10, 0)))

    parts = [saved(tmp_path, plate(x)).meshes[0] for x in (0, 30)]
    joined = cut(box(60, 20, 5), cylinder(4.4, 5, (15, 10, 0)), cylinder(7.4, 5, (45, 10, 0)))
    found = compare(Scene(parts, [Part("a", 0), Part("b", 1)]), saved(tmp_path, joined))
    assert sorted(feature.text for feature in found.features if feature.kind == "hole") == ["Ø4 → Ø4.4", "Ø7 → Ø7.4"]
