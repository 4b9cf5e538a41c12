from math import pi

import numpy as np
import pytest
from OCP.BRepFilletAPI import BRepFilletAPI_MakeFillet
from OCP.TopAbs import TopAbs_EDGE
from OCP.TopExp import TopExp_Explorer
from OCP.TopoDS import TopoDS
from pytest import approx

from meshcue.contract.feedback.coverage import Cells, Patch
from models3d.geometry.anchors import Anchor
from models3d.geometry.connectivity import connectivity
from models3d.geometry.importing import read_model
from models3d.geometry.nearest import nearest_anchor
from models3d.geometry.pointing import growing
from models3d.geometry.pointing.coverage import covered, runs_of
from models3d.geometry.scene import Mesh
from models3d.geometry.source import Source
from tests import cad_builder
from tests.designs.building import write_stl
from tests.geometry.meshes import alone, box, cylinder, placement, sphere


@pytest.mark.parametrize("seed", range(10))
def test_cells_cover_what_the_contract_says(seed):
    random = np.random.default_rng(seed)
    divisions = int(random.integers(2, 9))
    cells = np.union1d([0], np.flatnonzero(random.random(2 * divisions**2 + 5) < 0.6))
    scene = alone(Mesh(np.array([[0.0, 0, 0], [1, 0, 0], [0, 1, 0]]), np.array([[0, 1, 2]], np.int32)))
    found = covered(scene, 0, Patch(part_id=0, partial=[Cells(face=0, divisions=divisions, runs=runs_of(cells))]))

    def is_covered(spots):
        whole, rest = np.divmod(spots * divisions, 1)
        return np.isin(2 * (whole[:, 0] * divisions + whole[:, 1]) + (rest.sum(axis=1) > 1), cells)

    spots = random.random((200_000, 2))
    inside = spots[(spots.sum(axis=1) < 1) & is_covered(spots)]
    assert found.area == approx(len(inside) / len(spots), abs=0.005)
    assert found.bounds[:, :2] == approx(np.array([inside.min(axis=0), inside.max(axis=0)]), abs=0.02)
    assert is_covered(np.array([found.middle.barycentric[1:]]) + 1e-9)


@pytest.mark.parametrize(("mesh", "radius"), [(box((50, 50, 50)), 2), (sphere(5), 0.5), (sphere(3), 0.3)])
def test_a_ball_takes_the_area_of_its_disc_on_planes_and_spheres(mesh, radius):
    scene = alone(mesh, placement(scale=-2, turn=(1, 2, 3)))
    whole, strips = growing.within(scene, Anchor(0, 3, (0.3, 0.3, 0.4)), radius)
    patch = Patch(part_id=0, runs=runs_of(whole), partial=strips.cells())
    assert covered(scene, 0, patch).area == approx(pi * radius**2, rel=0.02)


def test_a_spread_is_measured_from_the_clicked_triangle():
    scene = alone(cylinder(sides=36))
    anchor, _ = nearest_anchor(scene, (2, 0.1, 0))
    assert [len(growing.spreading(scene, anchor, degrees)) for degrees in (0, 10, 35, 180)] == [2, 6, 14, 144]
    assert len(growing.tangent_chain(scene, anchor)) == 72


@pytest.mark.parametrize(("name", "write"), [("a.step", cad_builder.write_step), ("a.stl", write_stl)])
def test_a_tangent_chain_is_the_whole_fillet_without_its_faces(name, write, tmp_path):
    block = cad_builder.box(20, 20, 20)
    rounded, edges = BRepFilletAPI_MakeFillet(block), TopExp_Explorer(block, TopAbs_EDGE)
    while edges.More():
        rounded.Add(2, TopoDS.Edge(edges.Current()))
        edges.Next()
    scene = read_model(Source(name, write(tmp_path / name, rounded.Shape())))[1]
    chain = growing.tangent_chain(scene, nearest_anchor(scene, (10, 0, 0))[0])
    assert connectivity(scene.meshes[0]).areas[chain].sum() == approx(12 * 16 * pi + 16 * pi, rel=0.01)
