"""Noisy scans against their reference."""

import numpy as np
import pytest
from pytest import approx

from meshcue.contract.errors import MeshCueError
from models3d.geometry.matching import Model
from models3d.geometry.scene import Mesh
from tests.cad_builder import box, cut, cylinder
from tests.designs.solids import fuse
from tests.geometry import meshes
from tests.geometry.comparing.cases import compare, saved, scanned
from tests.geometry.meshes import alone, placement

DENT = (40, 45, 8)


def dent(vertices):
    return -0.4 * np.outer(np.linalg.norm(vertices - DENT, axis=1) < 5, (0, 0, 1))


@pytest.fixture(scope="module")
def bracket(tmp_path_factory):
    """As STEP, and finely meshed."""
    shape = cut(fuse(box(100, 60, 8), box(10, 60, 30), cylinder(12, 20, (70, 40, 0))), cylinder(10, 20, (40, 15, 0)))
    return [saved(tmp_path_factory.mktemp("bracket"), shape, sides) for sides in (None, 48)]


@pytest.mark.parametrize("keep", [None, lambda centres: (centres[:, 0] > 30) & (centres[:, 2] > 2)])
def test_a_displaced_scan_is_aligned_and_only_its_dent_is_out_of_tolerance(bracket, keep):
    pose = placement(turn=(100, -70, 40), move=(200, -50, 30))
    scan = alone(scanned(bracket[1], edge=3, keep=keep, dent=dent).meshes[0], pose)
    found = compare(bracket[0], scan, align=True, tolerance=0.1)
    assert np.array(found.transform) @ pose == approx(np.eye(4), abs=0.01)
    [change] = found.changes
    assert (change.kind, change.distance) == ("removed", approx(0.4, abs=0.05))
    assert np.linalg.norm((np.array(found.transform) @ (*change.point, 1))[:3] - DENT) < 5
    assert 0.97 < found.deviation.within < 1
    assert found.deviation.p95 < 0.05


def test_what_was_not_scanned_is_no_deviation_whichever_version_is_the_scan():
    reference = alone(meshes.box((40, 40, 2)))
    scan = scanned(reference, keep=lambda centres: centres[:, 2] > 0.9, dent=lambda _: (0, 0, 0.05), noise=0.01)
    forwards, backwards = compare(reference, scan, tolerance=0.1), compare(scan, reference, tolerance=0.1)
    assert (forwards.changes, backwards.changes, compare(reference, scan, tolerance=0.2).deviation.within) == (
        [],
        [],
        1,
    )
    assert (forwards.deviation.mean, backwards.deviation.mean) == approx((0.05, -0.05), abs=0.005)
    assert forwards.deviation.coverage == approx(1600 / 3520, abs=0.03)


def test_noise_alone_makes_no_region_without_a_tolerance(bracket):
    assert compare(bracket[0], scanned(bracket[1], edge=3, keep=lambda centres: centres[:, 1] > 25)).changes == []


def test_statistics_are_by_area_and_of_the_model_as_it_is_placed():
    found = compare(
        alone(meshes.box((10, 10, 10))), alone(meshes.box((10, 10, 10)), placement(move=(0, 0, 1))), tolerance=0.5
    )
    assert (found.deviation.min, found.deviation.max) == (approx(-1), approx(1))
    assert found.deviation.within == approx(1 - (100 + 81 + 4 * 5) / 600, abs=0.01)


def test_spikes_and_specks_are_left_out_and_told_while_the_dent_stays(bracket):
    clean = scanned(bracket[1], edge=2, keep=lambda centres: centres[:, 2] > 2, dent=dent).meshes[0]
    vertices, speck, random = clean.vertices.copy(), meshes.sphere(1), np.random.default_rng(0)
    on_top = np.flatnonzero((np.abs(vertices[:, 2] - 8) < 0.1) & (vertices[:, 0] > 80))
    vertices[random.choice(on_top, 25), 2] += random.uniform(-3, 6, 25)
    triangles = np.vstack([clean.triangles, speck.triangles + len(vertices)])
    dirty = Mesh(np.vstack([vertices, speck.vertices + (50, 30, 25)]), triangles)  # noqa: RUF005
    pose = placement(turn=(20, 130, -40), move=(9, 200, 70))
    found, expected = (compare(bracket[0], alone(one, pose), align=True, tolerance=0.15) for one in (dirty, clean))
    assert [(change.kind, change.distance) for change in found.changes] == [("removed", approx(0.4, abs=0.05))]
    assert (found.max_distance, found.deviation.coverage) == approx((0.45, expected.deviation.coverage), abs=0.05)
    assert ("Spikes" in found.note, "Spikes" in expected.note) == (True, False)
    assert (found.size[0], found.size[1][:2]) == (approx((100, 60, 30)), approx((100, 60), abs=0.2))


@pytest.mark.parametrize("unit", [10, 25.4, 1000])
def test_the_units_of_a_scan_of_another_size_are_asked_for_and_not_guessed(bracket, unit):
    scan = alone(scanned(bracket[1], edge=6).meshes[0], placement(1 / unit, turn=(30, 40, 0)))
    with pytest.raises(MeshCueError, match="`scan` has no units"):
        compare(bracket[0], Model(scan, "scan"), align=True)
    assert compare(bracket[0], Model(scan, "scan", unit), align=True, tolerance=0.1 / unit).changes == []


def test_a_displaced_scan_that_is_not_aligned_covers_nothing_and_is_told_to_be(bracket):
    scan = scanned(bracket[1], edge=3, keep=lambda centres: centres[:, 2] > 2).meshes[0]
    found = compare(bracket[0], alone(scan, placement(move=(200, -50, 30))))
    assert (found.deviation.coverage, "Give `align`" in found.note) == (0, True)


@pytest.mark.parametrize("radius", [2, 3, 8])
def test_a_pointed_dent_has_its_whole_depth_however_narrow(radius):
    def pit(vertices):
        return -np.outer(np.clip(1 - np.linalg.norm(vertices - (0, 0, 1), axis=1) / radius, 0, 1), (0, 0, 1))

    reference = alone(meshes.box((160, 160, 2)))
    scan = scanned(reference, edge=1, keep=lambda centres: centres[:, 2] > 0.9, dent=pit)
    [change] = compare(reference, scan, tolerance=0.1).changes
    assert (change.kind, change.distance) == ("removed", approx(1, abs=0.08))


def test_a_closed_scan_that_is_compared_as_a_revision_is_told_of_the_best_fit():
    reference = alone(meshes.box((20, 20, 20)))
    scan = scanned(reference)
    assert "`align`" in compare(reference, scan).note
    assert compare(reference, scan, align=True).changes == []
