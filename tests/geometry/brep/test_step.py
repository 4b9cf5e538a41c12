import re

import numpy as np
import pytest
from OCP.BRepBuilderAPI import BRepBuilderAPI_MakeEdge
from OCP.gp import gp_Pnt
from pytest import approx

from models3d.geometry.brep.authoring import Document
from models3d.geometry.brep.shapes import compound_of, faces_of
from models3d.geometry.scene import NO_MATERIAL
from tests import cad_builder as cad
from tests.geometry.brep.measures import bounds, codes, color, is_watertight, read, refusal, volume

BOX = np.array([[0, 0, 0], [10, 20, 30]])
RED, BLUE, GLASS = (0.8, 0.2, 0.1, 1), (0.1, 0.3, 0.6, 1), (0.5, 0.5, 0.5, 0.25)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "model.step"


def line():
    return BRepBuilderAPI_MakeEdge(gp_Pnt(0, 0, 0), gp_Pnt(99, 0, 0)).Edge()


@pytest.mark.parametrize("schema", ["AP203", "AP214IS", "AP242DIS"])
@pytest.mark.parametrize("unit", ["MM", "INCH", "M"])
def test_an_assembly_keeps_its_tree_and_comes_in_millimetres(path, schema, unit):
    document = Document()
    block = document.part("block", cad.box())
    pair = document.assembly("pair", [(block, cad.moved()), (block, cad.moved(50, degrees=90))])
    document.assembly("top", [(pair, cad.moved(z=100)), (block, cad.moved(y=-70))])
    with cad.writer_settings({"write.step.schema": schema, "write.step.unit": unit}):
        document.write_step(path)
    scene = read(path)
    assert len(scene.meshes) == 1
    assert [(group.name, group.parent) for group in scene.groups] == [("top", None), ("pair", 0)]
    assert [(part.name, part.group) for part in scene.parts] == [("block", 1), ("block", 1), ("block", 0)]
    assert bounds(scene, scene.parts[1]) == approx(np.array([[30, 0, 100], [50, 10, 130]]), abs=1e-6)
    assert bounds(scene, scene.parts[2]) == approx(BOX - (0, 70, 0), abs=1e-6)
    assert not scene.notices


@pytest.mark.parametrize("seed", range(5))
def test_random_nested_placements_match_the_kernel(path, seed):
    random = np.random.default_rng(seed)
    inner, outer = (cad.moved(*random.uniform(-99, 99, 4), random.normal(size=3)) for _ in range(2))
    document = Document()
    document.assembly("top", [(document.assembly("middle", [(document.part("block", cad.box()), inner)]), outer)])
    document.write_step(path)
    expected = gp_Pnt(1, 2, 3).Transformed(inner).Transformed(outer).Coord()
    assert (read(path).parts[0].placement @ (1, 2, 3, 1))[:3] == approx(expected, abs=1e-7)


def test_a_relationship_listed_backwards_places_the_same(path):
    step = cad.StepText(path)
    step.place(step.product("top"), step.part, (5, 6, 7), parent_first=True)
    assert bounds(read(step.write())) == approx(np.add(BOX, (5, 6, 7)))


def test_a_mapped_item_may_mirror_and_is_not_placed_again_by_its_usage(path):
    step = cad.StepText(path)
    x, y, z = (step.add(f"DIRECTION('',({ratios}))") for ratios in ("-1.,0.,0.", "0.,1.,0.", "0.,0.,1."))
    mirror = step.add(f"CARTESIAN_TRANSFORMATION_OPERATOR_3D('','','',{x},{y},{step.point((-5, 0, 0))},1.,{z})")
    step.usage(step.product("top", [step.mapped(step.part, mirror)]), step.part)
    scene = read(step.write())
    assert [part.name for part in scene.parts] == ["part"]
    assert bounds(scene) == approx(np.array([[-15, 0, 0], [-5, 20, 30]]))
    assert volume(scene.meshes[0]) == approx(6000)


def test_colours_of_parts_faces_and_instances(path):
    document = Document()
    shape = cad.box()
    block = document.part("block", shape, RED)
    document.paint(document.shapes.AddSubShape(block, faces_of(shape)[5]), BLUE)
    top = document.assembly("top", [(block, cad.moved())])
    document.paint(document.place(top, block, cad.moved(50)), GLASS)
    document.write_step(path)
    scene = read(path)
    plain, painted = scene.parts
    assert color(scene, plain.material) == RED
    mesh = scene.meshes[plain.mesh]
    own = mesh.triangle_materials != NO_MATERIAL
    assert mesh.vertices[mesh.triangles[own]][..., 2].tolist() == [[30] * 3] * 2
    assert color(scene, mesh.triangle_materials[own][0]) == BLUE
    assert color(scene, painted.material) == GLASS
    assert scene.materials[painted.material].alpha_mode == "blend"
    assert scene.meshes[painted.mesh].triangle_materials is None


def test_a_colour_given_by_name(path):
    scene = read(cad.write_step(path, cad.box(), color=(0, 1, 0, 1)))
    assert b"'green'" in path.read_bytes()
    assert color(scene, scene.parts[0].material) == (0, 1, 0, 1)


@pytest.mark.parametrize(
    ("written", "name"),
    [
        (rb"\X2\652F67B6\X0\ 1", "支架 1"),
        (rb"\X4\0001F529\X0\ bolt", "🔩 bolt"),
        (rb"\X2\D83DDD29\X0\ bolt", "🔩 bolt"),
        (rb"Geh\X\E4use", "Gehäuse"),
        (rb"Geh\S\duse", "Gehäuse"),
        ("Крышка".encode(), "Крышка"),
        ("Größe".encode("latin-1"), "Größe"),
        (b"box''s l\r\nid", "box's lid"),
    ],
)
def test_names_in_any_script(path, written, name):
    path.write_bytes(cad.write_step(path, cad.box(), "NAME_HERE").read_bytes().replace(b"NAME_HERE", written))
    scene = read(path)
    assert (scene.parts[0].name, scene.notices) == (name, [])


def test_names_in_an_unstated_code_page_get_a_notice(path):
    path.write_bytes(cad.write_step(path, cad.box(), "HERE").read_bytes().replace(b"HERE", "底座".encode("gbk")))
    assert codes(read(path)) == ["NAME_ENCODING"]


def test_an_exporters_filler_is_not_a_name(path):
    assert read(cad.write_step(path, cad.box(), "Open CASCADE STEP translator 8.0 1")).parts[0].name == ""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end_gives_the_same_triangles(path, encoding, line_end):
    [clean] = read(cad.write_step(path, cad.plate_with_hole(), "支架")).meshes
    path.write_bytes(path.read_text(encoding="utf-8").replace("\n", line_end).encode(encoding))
    scene = read(path)
    assert scene.parts[0].name == "支架"
    assert np.array_equal(scene.meshes[0].vertices, clean.vertices)
    assert np.array_equal(scene.meshes[0].triangles, clean.triangles)


def test_each_body_of_a_product_is_a_part(path):
    with cad.writer_settings({"write.step.assembly": "Off"}):
        scene = read(cad.write_step(path, compound_of([cad.box(), cad.box(at=(50, 0, 0))]), "pair"))
    assert [part.name for part in scene.parts] == ["pair 1", "pair 2"]
    assert [group.name for group in scene.groups] == ["pair"]


def test_open_surfaces_are_one_part(path):
    scene = read(cad.write_step(path, compound_of(faces_of(cad.box())[:5])))
    assert [len(scene.meshes[part.mesh].triangles) for part in scene.parts] == [10]


def test_a_body_held_both_exact_and_tessellated_is_read_once(path):
    scene = read(cad.write_tessellated_step(path, cad.box()))
    assert b"TESSELLATED_SOLID" in path.read_bytes()
    assert [volume(scene.meshes[part.mesh]) for part in scene.parts] == approx([6000])
    assert scene.meshes[0].brep


def test_a_tessellated_solid_has_no_exact_shape(path):
    step = cad.StepText(path, compound_of([line()]))
    points = step.add("COORDINATES_LIST('',4,((0.,0.,0.),(6.,0.,0.),(0.,6.,0.),(0.,0.,6.)))")
    face = step.add(f"TRIANGULATED_FACE('',{points},4,(),$,(1,2,3,4),((1,3,2),(1,2,4),(2,3,4),(1,4,3)))")
    step.product("wedge", [step.add(f"TESSELLATED_SOLID('',({face}),$)")])
    [mesh] = read(step.write()).meshes
    assert (volume(mesh), mesh.brep, is_watertight(mesh)) == (approx(36), None, True)
    assert mesh.normals is None


def test_lines_beside_surfaces_get_a_notice(path):
    scene = read(cad.write_step(path, compound_of([cad.box(), line()])))
    assert codes(scene) == ["POINTS_OR_LINES"]
    assert bounds(scene) == approx(BOX)


def test_lines_alone_are_empty(path):
    problem = refusal(cad.write_step(path, line()))
    assert problem.code == "MODEL_EMPTY"
    assert "curves" in problem.message


def test_a_face_that_cannot_be_built_gets_a_notice_at_its_place(path):
    text = cad.write_step(path, cad.box(at=(100, 0, 0))).read_text()
    path.write_text(re.sub(r"= PLANE\('',#\d+\)", "= UNHEARD_OF_SURFACE('')", text, count=1))
    scene = read(path)
    assert codes(scene) == ["MISSING_FACE", "DAMAGED_ENTITIES"]
    assert scene.notices[0].point[0] == approx(100)
    assert len(scene.meshes[0].triangles) == 10


def test_external_parts_come_from_the_sidecars_through_any_folder(path, tmp_path):
    leaf = cad.write_step(tmp_path / "hash1", cad.box(), "leaf", RED)
    middle = cad.StepText(tmp_path / "hash2", line())
    middle.place(middle.part, middle.external_product("leaf", r"C:\\work\\leaf.stp"), (0, 7, 0))
    top = cad.StepText(path, line())
    top.place(top.part, top.external_product("middle", "parts/middle.stp"), (5, 0, 0))
    scene = read(top.write(), **{"parts/middle.stp": middle.write(), "parts/leaf.stp": leaf})
    assert [(part.name, color(scene, part.material)) for part in scene.parts] == [("leaf", RED)]
    assert bounds(scene) == approx(np.add(BOX, (5, 7, 0)))


@pytest.mark.parametrize("absolute", [False, True])
def test_a_named_file_that_was_not_uploaded_is_never_read(path, tmp_path, monkeypatch, absolute):
    monkeypatch.chdir(tmp_path)
    other = cad.write_step(tmp_path / "private.stp", cad.box())
    step = cad.StepText(path)
    step.place(step.product("top"), step.external_product("other", other if absolute else other.name))
    problem = refusal(step.write())
    assert problem.code == "MODEL_FORMAT"
    assert "private.stp" in problem.message


def test_an_attached_data_sheet_is_not_missing_geometry(path):
    step = cad.StepText(path)
    step.external_product("glue", "glue.pdf")
    assert len(read(step.write()).parts) == 1


def test_a_file_that_refers_to_itself_is_refused(path):
    step = cad.StepText(path)
    step.external_product("again", "model.step")
    assert "cycle" in refusal(step.write(), **{"model.step": path}).message


def test_a_cycle_of_components_is_refused(path):
    step = cad.StepText(path)
    first, second = step.product("first"), step.product("second")
    for parent, child in ((first, second), (second, first), (first, step.part)):
        step.place(parent, child)
    assert "cycle" in refusal(step.write()).message


def nested(path, levels, copies, hollow=False):
    step = cad.StepText(path)
    below = step.product("nothing") if hollow else step.part
    for level in range(levels):
        above = step.product(f"level {level}")
        for _ in range(copies):
            step.place(above, below)
        below = above
    return step.write()


@pytest.mark.parametrize(("levels", "copies", "cause"), [(40, 2, "parts; the limit"), (2000, 1, "nested")])
def test_nesting_past_the_limits_is_refused(path, levels, copies, cause):
    problem = refusal(nested(path, levels, copies))
    assert problem.code == "MODEL_LIMIT"
    assert cause in problem.message


def test_nesting_at_the_limit_is_read(path):
    assert len(read(nested(path, 64, 1)).groups) == 64


def test_a_vast_tree_of_empty_products_is_not_unfolded(path):
    scene = read(nested(path, 50, 3, hollow=True))
    assert (len(scene.parts), scene.groups) == (1, [])


def test_a_thousand_instances_share_one_mesh(path):
    scene = read(cad.write_instances(path, 1000))
    assert (len(scene.parts), len(scene.meshes)) == (1000, 1)
    assert bounds(scene)[1] == approx((4960, 470, 30))


def test_bad_text_is_refused_in_silence(path, capfd):
    data = cad.write_step(path, cad.box()).read_bytes()
    path.write_bytes(data[: len(data) // 2])
    assert "cut off" in refusal(path).message
    path.write_bytes(b"ISO-10303-21; ((( END-ISO-10303-21;")
    assert refusal(path).code == "MODEL_FORMAT"
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("number", ["NaN", "-inf", "1.E999", "-1.#IND"])
def test_a_coordinate_that_is_no_number_is_refused(path, number):
    path.write_text(cad.write_step(path, cad.box()).read_text().replace("(10.,", f"({number},"))
    assert "NaN or infinite" in refusal(path).message


@pytest.mark.parametrize("kind", ["ADVANCED_FACE", "EDGE_LOOP", "LINE"])
def test_geometry_that_refers_to_a_missing_entity_is_refused(path, kind):
    path.write_text(re.sub(rf"#\d+ = {kind}\([^;]*;", "", cad.write_step(path, cad.box()).read_text(), count=1))
    assert "missing from the file" in refusal(path).message


def test_a_missing_entity_outside_the_geometry_is_a_notice(path):
    step = cad.StepText(path)
    step.add("PROPERTY_DEFINITION('mass','',#99999)")
    assert codes(read(step.write())) == ["DAMAGED_ENTITIES"]


def test_bodies_merge_into_their_product_rather_than_pass_the_limit(path, monkeypatch):
    monkeypatch.setattr("meshcue.contract.limits.PARTS", 3)
    with cad.writer_settings({"write.step.assembly": "Off"}):
        cad.write_instances(path, 2, compound_of([cad.box(), cad.box(at=(20, 0, 0))]))
    scene = read(path)
    assert [volume(scene.meshes[part.mesh]) for part in scene.parts] == approx([12000, 12000])


def test_a_body_that_no_product_claims_is_read_when_there_is_no_other(path):
    path.write_text(re.sub(r"#\d+ = SHAPE_DEFINITION_REP[^;]*;", "", cad.write_step(path, cad.box()).read_text()))
    assert bounds(read(path)) == approx(BOX)


def test_a_body_in_a_shape_aspect_belongs_to_the_product(path):
    step = cad.StepText(path)
    points = step.add("COORDINATES_LIST('',3,((0.,0.,0.),(60.,0.,0.),(0.,6.,0.)))")
    face = step.add(f"TRIANGULATED_FACE('',{points},3,(),$,(1,2,3),((1,2,3)))")
    skin = step.add(f"TESSELLATED_SHELL('skin',({face}),$)")
    aspect = step.add("SHAPE_ASPECT('','',{},.T.)".format(step.add(f"PRODUCT_DEFINITION_SHAPE('','',{step.part[0]})")))
    definition = step.add(f"PROPERTY_DEFINITION('','',{aspect})")
    representation = step.add(f"SHAPE_REPRESENTATION('',({skin}),{step.context})")
    step.add(f"SHAPE_DEFINITION_REPRESENTATION({definition},{representation})")
    scene = read(step.write())
    assert sorted(part.name for part in scene.parts) == ["part 1", "skin"]
    assert bounds(scene)[1] == approx((60, 20, 30))
