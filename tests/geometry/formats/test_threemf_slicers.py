import pytest

from models3d.geometry.formats.threemf.paint import painted_filament
from models3d.geometry.summary import summarise
from tests.geometry.formats.threemf_files import bambu_members, imported, prusa_members
from tests.threemf_builder import ROOT, assembly_object, component, mesh_object, model, package


def test_bambu_project_keeps_names_roles_plates_and_filaments():
    summary = summarise(imported(package("", bambu_members())))
    assert [(part.path, part.name, part.role, part.color) for part in summary.parts[:5]] == [
        (("盒子",), "normal_part", "model", "#00FF00"),
        (("盒子",), "modifier_part", "modifier", None),
        (("盒子",), "negative_part", "negative", None),
        (("盒子",), "support_blocker", "support_blocker", None),
        (("盒子",), "support_enforcer", "support_enforcer", None),
    ]
    assert [part.plate for part in summary.parts] == [2] * 5 + [1] * 5 + [2]
    assert (summary.parts[-1].path, summary.parts[-1].name, summary.parts[-1].color) == ((), "flag", "#FF0000")
    assert (summary.part_count, summary.triangles, summary.bounds) == (3, 36, ((-1, -1, -1), (311, 1, 1)))


def test_painted_triangles_take_their_filaments():
    scene = imported(package("", bambu_members()))
    materials = scene.meshes[scene.parts[-1].mesh].triangle_materials[:7]
    names = [scene.materials[index].name[-1] if index >= 0 else None for index in materials]
    assert names == ["2", "3", "1", "2", None, None, None]


@pytest.mark.parametrize("settings", ["{", "[]", "{}"])
def test_project_without_filament_colours_says_so(settings):
    scene = imported(package("", bambu_members() | {"Metadata/project_settings.config": settings}))
    assert [notice.code for notice in scene.notices] == ["MISSING_FILAMENTS"]
    assert summarise(scene).part_count == 3


def test_prusa_mesh_is_cut_into_its_volumes_for_every_instance():
    scene = imported(package("", prusa_members()))
    summary = summarise(scene)
    assert [(part.path, part.name, part.role, part.color) for part in summary.parts] == [
        (("rack",), "base", "model", "#00FF00"),
        (("rack",), "far", "model", "#FF0000"),
        (("rack",), "cutter", "negative", None),
    ] * 2
    assert (len(scene.meshes), summary.triangles, summary.bounds) == (3, 48, ((-1, -1, -1), (11, 51, 1)))
    assert scene.meshes[1].triangle_materials[:3].tolist() == [-1, scene.parts[0].material, -1]


def test_triangles_that_no_volume_claims_are_kept():
    members = prusa_members()
    name = "Metadata/Slic3r_PE_model.config"
    scene = imported(package("", members | {name: members[name].replace('lastid="11"', 'lastid="7"')}))
    assert [part.triangles for part in summarise(scene).parts[:4]] == [8, 4, 12, 12]


@pytest.mark.parametrize(
    ("code", "filament"),
    [("4", 1), ("8", 2), ("0C", 3), ("DC", 16), ("2FC", 20), ("1C1C1C43", 4), ("40882", 2), ("3", 0), ("zz", 0)],
)
def test_paint_code_gives_the_filament_that_covers_most(code, filament):
    assert painted_filament(code) == filament


@pytest.mark.parametrize("before", ["<mesh>", "</object>"])
def test_cura_helper_meshes_are_labelled_and_not_counted(before):
    switches = [
        ("infill_mesh", "False"),
        ("infill_mesh", "True"),
        ("cutting_mesh", "\n True\n"),
        ("anti_overhang_mesh", "True"),
        ("support_mesh", "True"),
        ("support_enable", "True"),
    ]
    resources = ""
    for number, (name, value) in enumerate(switches, 2):
        settings = f'<metadatagroup><metadata name="cura:{name}">{value}</metadata></metadatagroup>'
        resources += mesh_object(number).replace(before, settings + before)
    resources += assembly_object(1, *map(component, range(2, 8)))
    summary = summarise(imported(package(model(resources))))
    roles = ["model", "modifier", "modifier", "support_blocker", "support_enforcer", "model"]
    assert [part.role for part in summary.parts] == roles
    assert (summary.part_count, summary.triangles) == (2, 24)


def switched_off(members, count):
    return imported(package("", members | {ROOT: members[ROOT].replace("<item ", '<item printable="0" ', count)}))


@pytest.mark.parametrize(
    ("members", "roles", "left"),
    [(bambu_members, ["switched_off", "modifier"], 2), (prusa_members, ["switched_off"] * 2 + ["negative"], 2)],
)
def test_an_instance_that_is_switched_off_keeps_its_colour_and_is_not_counted(members, roles, left):
    summary = summarise(switched_off(members(), 1))
    assert [part.role for part in summary.parts[: len(roles)]] == roles
    assert (summary.part_count, summary.parts[0].color) == (left, "#00FF00")
    assert [notice.code for notice in summary.notices] == ["SWITCHED_OFF"]


def test_a_project_with_everything_switched_off_is_still_a_model():
    summary = summarise(switched_off(bambu_members(), 3))
    assert (summary.part_count, summary.notices[0].message[:28]) == (3, "Every object is switched off")
