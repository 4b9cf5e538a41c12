import io

import numpy as np
import pytest
from PIL import Image as Pillow

from meshcue.contract.files.materials import Texture
from models3d.geometry.summary import summarise
from tests.geometry.formats.threemf_files import imported, material_members
from tests.threemf_builder import CUBE, package


def colored(extras=(), attributes="", **changes):
    scene = imported(package("", material_members(extras, attributes) | changes))
    (mesh,) = scene.meshes
    assert np.array_equal(mesh.vertices[mesh.triangles], CUBE.triangles)
    return scene, mesh


@pytest.mark.parametrize(
    ("group", "index", "color"), [(2, 0, "#FF0000"), (3, 0, "#102030"), (6, 0, "#CC0033"), (8, 0, "#100000")]
)
def test_one_property_colours_the_part_whether_object_or_triangles_name_it(group, index, color):
    for scene, _ in (colored([], f'pid="{group}" pindex="{index}"'), colored([f'pid="{group}" p1="{index}"'] * 12)):
        assert summarise(scene).parts[0].color == color
        assert (len(scene.materials), scene.images, scene.notices) == (1, [], [])


def test_triangles_choose_among_the_base_materials_of_their_object():
    scene, mesh = colored(['p1="1"', "", "", 'pid="2" p1="1"'], 'pid="2" pindex="0"')
    names = [scene.materials[index].name for index in mesh.triangle_materials[:5]]
    assert names == ["Ice", "PLA", "PLA", "Ice", "PLA"]
    ice = scene.materials[mesh.triangle_materials[0]]
    assert (ice.color, ice.alpha_mode) == ((0, 0, 1, 0.2), "blend")


def test_triangles_of_one_colour_each_keep_their_vertices():
    _, mesh = colored(['pid="3" p1="0"', "", 'pid="3" p1="1" p2="1" p3="1"'])
    assert mesh.triangle_colors[[0, 2]].tolist() == [[16, 32, 48, 255], [255] * 4]
    assert (mesh.triangle_colors[1, 3], len(mesh.vertices)) == (0, 8)


def test_colours_blend_between_corners():
    _, mesh = colored(['pid="3" p1="0" p2="1" p3="0"'])
    assert mesh.vertex_colors[mesh.triangles[0]].tolist() == [[16, 32, 48, 255], [255] * 4, [16, 32, 48, 255]]


def test_texture_is_laid_from_the_top_left():
    scene, mesh = colored(['pid="5" p1="0" p2="1" p3="2"', 'pid="5" p1="2" p2="2" p3="1"'])
    assert mesh.uvs[mesh.triangles[:2]].tolist() == [[[0, 1], [1, 0.75], [0.5, 0]], [[0.5, 0], [0.5, 0], [1, 0.75]]]
    texture = scene.materials[mesh.triangle_materials[0]].color_texture
    assert texture == Texture(image=0, wrap=("mirror", "repeat"), nearest=True)
    assert mesh.triangle_materials[2] == -1


def test_translucent_texture_is_flattened_onto_the_layer_below():
    scene, mesh = colored(['pid="7" p1="0" p2="1" p3="0"'] * 12)
    assert Pillow.open(io.BytesIO(scene.images[0].data)).getpixel((0, 0)) == (204, 51, 0)
    assert mesh.uvs[mesh.triangles[0]].tolist() == [[0, 1], [1, 0.75], [0, 1]]
    assert scene.notices == []


def test_unreadable_texture_is_a_notice():
    scene, _ = colored(['pid="5" p1="0"'], **{"3D/my wood.png": b"not a picture"})
    assert [notice.code for notice in scene.notices] == ["UNREADABLE_TEXTURE"]


@pytest.mark.parametrize("extra", ['pid="99" p1="0"', 'pid="3" p1="2"', 'pid="3" p1="0" p2="7" p3="0"'])
def test_undefined_property_is_a_notice(extra):
    scene, _ = colored([extra] * 12)
    assert ([notice.code for notice in scene.notices], scene.materials) == (["MISSING_MATERIAL"], [])
