import re

import numpy as np
import pytest

from models3d.geometry.formats.threemf.runs import PADDING, RunFinder
from models3d.geometry.summary import summarise
from tests.geometry.formats.threemf_files import imported
from tests.geometry.meshes import placed_corners, placement, random_scene, sphere
from tests.threemf_builder import MICROSOFT, assembly_object, component, item, mesh_object, model, package

BALL = sphere(2)
BALL_MODEL = model(mesh_object(1, BALL.vertices, BALL.triangles))
DECOYS = '<vertex x="9" y="9" z="9"/>' * 20 + '<triangle v1="0" v2="1" v3="2"/>' * 20


def sometimes(pattern, replacement):
    """Changes about one match in fifteen, so that runs are broken in many places."""
    random = np.random.default_rng(0)
    return lambda text: re.sub(
        pattern, lambda found: found.expand(r"\g<0>" if random.integers(15) else replacement), text
    )


SPELLINGS = {
    "plain": lambda text: text,
    "one line": lambda text: text.replace("\n  ", ""),
    "CRLF and tabs": lambda text: text.replace("\n", "\r\n").replace('" ', '"\r\n\t'),
    "deep indent": lambda text: text.replace("\n", "\n" + " " * 90),
    "attribute order": lambda text: re.sub(r'((?:x|v1)="\S+") (\w+="\S+") (\w+="[^"]+")', r"\3 \1 \2", text),
    "mixed order": sometimes(r'((?:x|v1)="\S+") (\w+="\S+")', r"\2 \1"),
    "single quotes": lambda text: text.replace('"', "'"),
    "mixed quotes": sometimes(r'(y|v3)="([^"]+)"', r"\1='\2'"),
    "spaced equals": sometimes(r'="', ' = "'),
    "spaced values": sometimes(r'(x|v2)="([^"]+)"', r'\1=" \2 "'),
    "plus signs": sometimes(r'(z|v1)="(\d)', r'\1="+\2'),
    "character references": sometimes(r'(x|v1)="([^"]*)1', r'\1="\2&#49;'),
    "decimal commas": lambda text: re.sub(r'( [xyz]="-?\d+)\.', r"\1,", text),
    "end tags": lambda text: re.sub(r"<(vertex|triangle) ([^/]*)/>", r"<\1 \2></\1>", text),
    "prefixes": lambda text: re.sub(r"<(/?)", r"<\1c:", text).replace("xmlns=", "xmlns:c="),
    "foreign attributes": sometimes(r"/>", r' p:x="7" p:v1="7" note="a/>b=" />'),
    "comments": sometimes(r"/>", f'/><!-- " {DECOYS} -->'),
    "character data": lambda text: text.replace("<vertices>", f"<vertices><![CDATA[{DECOYS}]]><?skip {DECOYS}?>"),
    "foreign elements": sometimes(r"/>", "/>" + DECOYS.replace("<", "<p:")),
    "foreign parent": lambda text: text.replace("<mesh>", f'<mesh><vertices xmlns="urn:other">{DECOYS}</vertices>'),
    "quote in metadata": lambda text: text.replace("<resources>", '<metadata name="a">3" x="</metadata><resources>'),
    "UTF-8 mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: ('<?xml version="1.0" encoding="UTF-16"?>' + text).encode("utf-16"),
    "UTF-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_mesh(spelling):
    (mesh,) = imported(package(SPELLINGS[spelling](BALL_MODEL))).meshes
    assert np.array_equal(mesh.vertices, BALL.vertices)
    assert np.array_equal(mesh.triangles, BALL.triangles)


@pytest.mark.parametrize("spelling", ["plain", "CRLF and tabs", "mixed order", "single quotes", "end tags", "prefixes"])
def test_usual_spellings_are_read_in_bulk(spelling):
    runs = RunFinder().find(PADDING + SPELLINGS[spelling](BALL_MODEL).encode() + PADDING)
    assert [(run.element, len(run.rows)) for run in runs] == [("vertex", 162 - 3), ("triangle", 320 - 3)]


@pytest.mark.parametrize(("seed", "most"), [*((seed, 60) for seed in range(15)), (0, 30_000)])
def test_random_scene_comes_back_exactly(seed, most):
    scene = random_scene(np.random.default_rng(seed), most)
    objects = [mesh_object(index + 1, mesh.vertices, mesh.triangles) for index, mesh in enumerate(scene.meshes)]
    back = imported(
        package(model("".join(objects), "".join(item(part.mesh + 1, part.placement) for part in scene.parts)))
    )
    assert len(back.meshes) == len(scene.meshes)
    for part, found in zip(scene.parts, back.parts, strict=True):
        assert np.array_equal(placed_corners(back, found), placed_corners(scene, part))


@pytest.mark.parametrize(
    ("unit", "millimetres"),
    [("micron", 0.001), ("millimeter", 1), ("centimeter", 10), ("inch", 25.4), ("foot", 304.8), ("meter", 1000)],
)
def test_units_scale_vertices_and_translations(unit, millimetres):
    resources = mesh_object(1) + assembly_object(2, component(1, placement(move=(3, 0, 0))))
    scene = imported(package(model(resources, item(2, placement(2, (0, 10, 0))), f'unit="{unit}"')))
    assert np.allclose(summarise(scene).bounds, np.array([[4, 8, -2], [8, 12, 2]]) * millimetres)


def test_components_become_groups_of_parts_that_share_a_mesh():
    resources = mesh_object(1, attributes='name="bolt &amp; nut"')
    resources += assembly_object(2, component(1), component(1, placement(move=(5, 0, 0))), attributes='name="pair"')
    resources += assembly_object(3, component(2, placement(turn=(0, 0, 90))), attributes='name="rig"')
    scene = imported(package(model(resources + mesh_object(4), item(3))))
    parts = summarise(scene).parts
    assert len(scene.meshes) == 1
    assert [(part.path, part.name) for part in parts] == [(("rig", "pair"), "bolt & nut")] * 2
    assert np.allclose(parts[1].bounds, [[-1, 4, -1], [1, 6, 1]])


def test_unnamed_mesh_takes_the_name_of_the_object_that_wraps_it():
    scene = imported(
        package(model(mesh_object(1) + assembly_object(2, component(1), attributes='name="lid"'), item(2)))
    )
    assert (scene.parts[0].name, scene.groups) == ("lid", [])


def test_ids_belong_to_the_model_part_that_a_path_names():
    other = model(mesh_object(1, BALL.vertices, BALL.triangles) + assembly_object(2, component(1)), "")
    root = model(mesh_object(1), item(1) + item(2, path="/3D/Other%20One.model"), 'requiredextensions="p"')
    scene = imported(package(root, {"3d\\other one.MODEL": other}, root_name="elsewhere/main.model"))
    assert [part.triangles for part in summarise(scene).parts] == [12, 320]


def test_beams_beside_triangles_get_a_notice():
    lattice = '<b:beamlattice><b:beams><b:beam v1="0" v2="1"/><b:beam v1="1" v2="2"/></b:beams></b:beamlattice></mesh>'
    (notice,) = imported(package(model(mesh_object(1).replace("</mesh>", lattice)))).notices
    assert "2 lattice beams" in notice.message


def test_extension_that_is_not_required_is_passed_over():
    root = model(mesh_object(1) + '<v:volume id="1"/>', attributes=f'xmlns:v="{MICROSOFT}volumetric/2022/01"')
    assert summarise(imported(package(root))).triangles == 12
