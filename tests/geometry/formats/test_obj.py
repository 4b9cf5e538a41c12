import numpy as np
import pytest

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files import text
from tests.geometry.formats.plain_files import SAVED_AS, area_of, corners_of, load, png, refused

SQUARE = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"


def material_of(folder, statements, sidecars=None):
    model = f"mtllib m.mtl\n{SQUARE}vt 0 0\nusemtl a\nf 1/1 2/1 3/1\n"
    return load(folder, "a.obj", model, {"m.mtl": f"newmtl a\n{statements}\n", **(sidecars or {})}).materials[0]


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("shared", [False, True])
def test_random_scenes_keep_each_corner_with_its_part_material_normal_and_uv(tmp_path, monkeypatch, seed, shared):
    monkeypatch.setattr(text, "_BLOCK_BYTES", 300)
    random = np.random.default_rng(seed)
    lines, tables, expected = ["mtllib m.mtl"], {"v": [], "vt": [], "vn": []}, {}
    for run in range(12):
        for kind, rows in tables.items():
            for _ in range(3):
                rows.append(np.eye(3)[random.integers(3)] if kind == "vn" else random.integers(99, size=3) / 4)
                lines.append(f"{kind} {' '.join(map(str, rows[-1]))}")
        part, material = f"part {random.integers(4) if shared else run // 2}", f"m{random.integers(2)}"
        lines += [f"g {part}", f"usemtl {material}"]
        count = len(tables["v"])
        picks = random.integers(0 if shared else count - 3, count, size=(3, 3))
        # A file needs one triangle with area.
        picks[:, 0] = picks[:, 0] if run else range(3)
        picks = picks if seed % 2 else picks[:, [0, 0, 0]]
        written = picks - count if random.random() < 0.5 else picks + 1
        lines.append("f " + " \\\n".join("/".join(map(str, corner)) for corner in written))
        rows = [[*tables["v"][v], tables["vt"][t][0], 1 - tables["vt"][t][1], *tables["vn"][n]] for v, t, n in picks]
        expected.setdefault(part, []).append((material, rows))
    scene = load(tmp_path, "a.obj", "\n".join(lines), {"m.mtl": "newmtl m0\nnewmtl m1\n"})
    found = {}
    for part in scene.parts:
        mesh = scene.meshes[part.mesh]
        materials = [part.material] * len(mesh.triangles) if part.material is not None else mesh.triangle_materials
        rows = np.hstack((mesh.vertices, mesh.uvs, mesh.normals))[mesh.triangles].tolist()
        found[part.name] = [(scene.materials[index].name, row) for index, row in zip(materials, rows, strict=True)]
        assert len(np.unique(mesh.triangles)) == len(mesh.vertices)
    assert found == expected


def test_objects_of_several_groups_form_a_tree_and_equal_names_stay_apart(tmp_path):
    face = "f 1 2 3\n"
    scene = load(
        tmp_path, "a.obj", f"{SQUARE}o lid\ng top\n{face}g rim\n{face}o bolt\ng mesh\n{face}o bolt\n{face}o none\n"
    )
    assert [(part.name, part.group) for part in scene.parts] == [("top", 0), ("rim", 0), ("bolt", None), ("bolt", None)]
    assert [group.name for group in scene.groups] == ["lid"]


def test_names_in_an_unknown_encoding_stay_distinct(tmp_path):
    model = b"mtllib m.mtl\n" + SQUARE.encode() + b"g \xb0\nusemtl \xb0\nf 1 2 3\ng \xb1\nusemtl \xb1\nf 1 3 4\n"
    scene = load(tmp_path, "a.obj", model, {"m.mtl": b"newmtl \xb0\nKd 1 0 0\nnewmtl \xb1\nKd 0 1 0\n"})
    assert [scene.materials[part.material].color for part in scene.parts] == [(1, 0, 0, 1), (0, 1, 0, 1)]


def test_a_concave_polygon_has_its_own_area(tmp_path):
    scene = load(tmp_path, "a.obj", "v 0 4 0\nv 0 0 0\nv 4 0 0\nv 4 4 0\nv 2 1 0\nf 1 2 3 4 5\n")
    assert (len(corners_of(scene)), area_of(corners_of(scene))) == (3, 10)


def test_invisible_characters_never_hide_a_vertex(tmp_path):
    scene = load(tmp_path, "a.obj", "v 0 0 0\n\ufeffv 2 0 0\nv\xa00\xa02 0\nv 9 9 9\nv 8 8 8\nf 1 2 3\n")
    assert area_of(corners_of(scene)) == 2


def test_comments_never_hide_or_add_geometry(tmp_path):
    model = f"# from C:\\models\\\n{SQUARE}# f 1 2 4\n  g Part #2 # note\nf 1 2 3 # 4\nf 1 3 4#5\n"
    scene = load(tmp_path, "a.obj", model)
    assert (area_of(corners_of(scene)), scene.parts[0].name) == (1, "Part #2")


@pytest.mark.parametrize("channels", ["1 0.2 0", "255 51 0"])
def test_vertex_colours_are_read_on_either_scale(tmp_path, channels):
    mesh = load(tmp_path, "a.obj", f"v 0 0 0 {channels}\nv 1 0 0 1.0\nv 0 1 0\nf 1 2 3\n").meshes[0]
    assert mesh.vertex_colors.tolist() == [[255, 51, 0, 255], [255] * 4, [255] * 4]


@pytest.mark.parametrize(
    "rest", ["f 1/1/1 2/2/2 3/3/3", "f 1// 2// 3//", "vn 0 0 0\nf 1//1 2//1 3//1", "f 1/0/0 2/0/0 3/0/0"]
)
def test_attributes_that_are_absent_or_useless_are_dropped(tmp_path, rest):
    mesh = load(tmp_path, "a.obj", SQUARE + rest).meshes[0]
    assert (len(mesh.triangles), mesh.normals, mesh.uvs) == (1, None, None)


@pytest.mark.parametrize("saved_as", SAVED_AS)
def test_a_library_is_read_however_it_was_saved(tmp_path, saved_as):
    library = SAVED_AS[saved_as]("newmtl a\nKd 0.5 0.25 1\nd 0.5\n")
    material = material_of(tmp_path, "", {"m.mtl": library})
    assert (material.color, material.alpha_mode) == ((0.5, 0.25, 1, 0.5), "blend")


@pytest.mark.parametrize(
    ("statements", "alpha"), [("Tr 0.25", 0.75), ("Tr 1", 1), ("Tr 0.5\nd 1", 1), ("d -halo 0.5", 0.5)]
)
def test_transparency_follows_exporters(tmp_path, statements, alpha):
    assert material_of(tmp_path, statements).color[3] == alpha


@pytest.mark.parametrize("written", ["maps\\Old Oak.png", '"MAPS/old oak.PNG"', "C:\\Users\\me\\maps\\Old Oak.png"])
def test_a_texture_is_found_with_its_options(tmp_path, written):
    statements = f"Kd 0 0 0\nmap_Kd -s 2 4 1 -o 0.5 0.25 -clamp on {written}"
    material = material_of(tmp_path, statements, {"maps/Old Oak.png": png()})
    texture = material.color_texture
    assert (texture.scale, texture.offset, texture.wrap) == ((2, 4), (0.5, -3.25), ("clamp", "clamp"))
    assert material.color == (1, 1, 1, 1)


def test_missing_sidecars_and_lines_are_notices(tmp_path):
    model = f"mtllib gone.mtl m.mtl\n{SQUARE}usemtl a\nf 1 2 3\nl 1 2\nf 1 2\np 4\n"
    scene = load(tmp_path, "a.obj", model, {"m.mtl": "newmtl a\nmap_Kd gone.png"})
    assert [notice.code for notice in scene.notices] == ["POINTS_OR_LINES", "MISSING_MATERIALS", "MISSING_TEXTURE"]
    assert "1 point and 2 lines" in scene.notices[0].message


@pytest.mark.parametrize(
    ("rest", "held"), [("", "4 points"), ("l 1 2", "1 line"), ("surf 0 1 0 1 1 2 3 4", "free-form")]
)
def test_a_file_without_faces_says_what_it_holds(tmp_path, rest, held):
    refused(tmp_path, "a.obj", SQUARE + rest, held, Code.MODEL_EMPTY)


@pytest.mark.parametrize("rest", ["f", "f 1 2", "f 1/1/1 2/1/1 3/1", "f 1//1 2//1 3/", "v 1 2", "vn 0", "\0" * 64])
def test_a_last_line_that_stops_short_is_refused(tmp_path, rest):
    refused(tmp_path, "a.obj", f"{SQUARE}vt 0 0\nvn 0 0 1\nf 1 2 3\n{rest}", "cut off|unfinished")


@pytest.mark.parametrize("face", ["f 0 1 2", "f 1/2 2/1 3/1", "f 1/-2 2/1 3/1", "f 1 2 x", "f 1 2 3.5"])
def test_bad_indices_are_refused(tmp_path, face):
    refused(tmp_path, "a.obj", f"{SQUARE}vt 0 0\n{face}\n", "index")


def test_too_many_parts_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "PARTS", 2)
    refused(tmp_path, "a.obj", SQUARE + "o a\nf 1 2 3\n" * 9, "at least 3 parts", Code.MODEL_LIMIT)


@pytest.mark.parametrize(
    "faces", ["f 1 2 3\nf 1 3 4\n", "f 1/1 2/1  3/1 4/1 \r\n", "g a\nF 1 2 3 4 # of 5\n", "f 1 2 \\\n3 4\n"]
)
def test_too_many_triangles_are_counted_exactly_before_any_number_is_read(tmp_path, monkeypatch, faces):
    monkeypatch.setattr(text, "_BLOCK_BYTES", 100)
    monkeypatch.setattr(limits, "STORED_TRIANGLES", 1000)
    with pytest.raises(MeshCueError, match="holds 6,000 triangles"):
        load(tmp_path, "a.obj", f"{SQUARE}v 1 2 broken\n{faces * 3000}")
