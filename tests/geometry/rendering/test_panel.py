import io
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PIL import Image as Pillow
from pytest import approx

from meshcue.contract.drawing.shots import MARK_COLOR, Highlight, Label, Line, Overlay
from meshcue.contract.drawing.views import Cut
from meshcue.contract.feedback.coverage import Cells, Patch
from meshcue.contract.files.materials import Material, Texture
from models3d.geometry.anchors import Anchor, place_of
from models3d.geometry.rendering import colors, rulers
from models3d.geometry.rendering.labels import Badge, arrange
from models3d.geometry.rendering.paper import Paper
from models3d.geometry.rendering.pen import Pen, writable
from models3d.geometry.rendering.scalars import ScalarMap
from models3d.geometry.scene import Image, Mesh, Part, Scene
from tests.geometry import meshes
from tests.geometry.rendering.drawing import Drawn

RED, GREEN, BLUE = range(3)
STACK = Scene([meshes.box()], [Part("low", 0), Part("high", 0, meshes.placement(move=(0, 0, 3)))])
CORNERS = np.array([[-1.0, 1, 0], [-1, -1, 0], [1, -1, 0], [1, 1, 0]])
SQUARE = Mesh(CORNERS, np.array([[0, 1, 2], [0, 2, 3]], np.int32), uvs=np.float32([[0, 0], [0, 1], [1, 1], [1, 0]]))


def hue(color):
    assert np.ptp(color) > 50, color
    return color.argmax()


def textured(texels, **material):
    file = io.BytesIO()
    Pillow.fromarray(np.uint8(texels)).save(file, "PNG")
    look = Material(color_texture=Texture(image=0, nearest=True), **material)
    parts = [Part("", 0, material=0), Part("", 0, meshes.placement(move=(0, 0, -1)), material=1)]
    images = [Image(file.getvalue(), "image/png", 2, 2)]
    return Scene([SQUARE], parts, materials=[look, Material(color=(0, 0, 1, 1))], images=images)


@pytest.mark.parametrize(
    ("heading", "up", "normal"),
    [
        ("front", "z", (0, -1, 0)),
        ("right", "z", (1, 0, 0)),
        ("bottom", "z", (0, 0, -1)),
        ("front", "y", (0, 0, 1)),
        ("top", "y", (0, 1, 0)),
        ("left", "y", (-1, 0, 0)),
    ],
)
def test_a_named_view_faces_its_side(heading, up, normal):
    scene = meshes.alone(meshes.box())
    hit = Drawn(scene, heading=heading, up=up).pick_at((0.1, 0.2, 0.3))
    assert place_of(scene, Anchor(0, hit.face, hit.barycentric)).normal == approx(normal)


def test_a_texture_lies_with_its_top_left_at_the_origin_of_uv():
    drawn = Drawn(textured([[(255, 0, 0), (0, 255, 0)], [(0, 0, 255), (0, 255, 0)]]), heading="top")
    assert [hue(drawn.color_at((x, y, 0))) for x, y in ((-0.5, 0.5), (0.5, 0.5), (-0.5, -0.5))] == [RED, GREEN, BLUE]


def test_a_cut_out_shows_and_picks_what_is_behind_it():
    drawn = Drawn(textured([[(255, 0, 0, 255), (255, 0, 0, 0)]] * 2, alpha_mode="mask"), heading="top")
    assert [hue(drawn.color_at((x, 0.1, 0))) for x in (-0.5, 0.5)] == [RED, BLUE]
    assert [drawn.pick_at((x, 0.1, 0)).part_id for x in (-0.5, 0.5)] == [0, 1]


def test_glass_mixes_with_what_is_behind_it():
    drawn = Drawn(textured([[(255, 0, 0, 128)] * 2] * 2, alpha_mode="blend"), heading="top")
    red, green, blue = drawn.color_at((0.3, 0, 0))
    assert red == approx(blue, abs=4)
    assert red > green + 80


def test_vertex_and_triangle_colours_are_drawn():
    shaded = replace(SQUARE, vertex_colors=np.uint8([(255, 0, 0, 255)] * 2 + [(0, 255, 0, 255)] * 2))
    drawn = Drawn(meshes.alone(shaded), heading="top")
    assert [hue(drawn.color_at((x, 0, 0))) for x in (-0.8, 0.8)] == [RED, GREEN]
    drawn = Drawn(
        meshes.alone(replace(SQUARE, triangle_colors=np.uint8([(0, 0, 255, 255), (0, 0, 0, 0)]))), heading="top"
    )
    assert hue(drawn.color_at((-0.5, -0.5, 0))) == BLUE
    assert np.ptp(drawn.color_at((0.5, 0.5, 0))) < 20


def test_seen_edges_are_dark_and_hidden_ones_are_not_drawn():
    drawn = Drawn(meshes.alone(meshes.box()))
    assert drawn.color_at((1, -1, 0)).max() < 110
    assert drawn.color_at((-1, 1, -0.5)).min() > 110


def test_a_silhouette_is_smoothed():
    black = Scene([meshes.sphere(4)], [Part("", 0, material=0)], materials=[Material(color=(0, 0, 0, 1), unlit=True)])
    greys = Drawn(black).image[..., 1]
    assert ((greys > 60) & (greys < 215)).sum() > 150


def test_a_ghost_is_seen_and_picked_through():
    drawn = Drawn(STACK, heading="top", ghost=(1,))
    assert drawn.pick_at((0.2, 0.1, 0)).part_id == 0
    assert (drawn.color_at((0.2, 0.1, 0)) != Drawn(STACK, heading="top", only=(0,)).color_at((0.2, 0.1, 0))).any()


def test_a_section_has_a_cap_for_each_part_and_keeps_cavities_open():
    inner = meshes.box((1, 1, 1))
    shell = meshes.box()
    hollow = Mesh(
        np.vstack([shell.vertices, inner.vertices]), np.vstack([shell.triangles, inner.triangles[:, ::-1] + 8])
    )
    scene = Scene([hollow], STACK.parts)
    drawn = Drawn(scene, (400, 300), heading="front", section=Cut(point=(0, -0.25, 0), normal=(0, -3, 0)), explode=1)
    low, high, cavity = (drawn.pick_at(point) for point in ((0.75, 0, -1.5), (0.75, 0, 4.5), (0.1, 0, 4.5)))
    assert (low.part_id, low.face, low.normal) == (0, None, (0, -1, 0))
    assert [*low.point, *high.point] == approx([0.75, -0.25, 0, 0.75, -0.25, 3], abs=1e-6)
    assert place_of(scene, Anchor(1, cavity.face, cavity.barycentric)).point == approx((0.1, 0.5, 3))
    assert [hue(drawn.color_at((0.75, 0, z))) for z in (-1.5, 4.5)] == [BLUE, RED]


@pytest.mark.parametrize(
    ("units", "factor", "named"), [("mm", 1, "mm"), ("in", 25.4, "mm"), ("unspecified", 1, "units")]
)
def test_a_flat_section_is_ruled_in_millimetres_where_they_are_known(units, factor, named):
    drawn = Drawn(STACK, (400, 300), flat=True, units=units, section=Cut(point=(0, 0, 0), normal=(0, 1, 0)))
    paper = Paper(drawn.setup.lens, units, 1)
    assert rulers.lengths([5], paper.units) == f"5 {named}"
    for ruler, name, pixel, value in zip(paper._rulers, "XZ", drawn.pixel_of((1, 0, 4)), (1, 4), strict=True):
        assert (ruler.name, ruler.start + ruler.rate * pixel) == (name, approx(value * factor))


def test_a_hidden_label_is_hollow_even_behind_a_thin_wall():
    labels = [
        Label(text=text, point=(z * 500, 0, z), normal=(0, 0, z), part_id=0) for text, z in (("A", 1e-3), ("B", -1e-3))
    ]
    drawn = Drawn(meshes.alone(meshes.box((2, 2, 2e-3))), heading="top", overlay=Overlay(labels=labels))
    assert [spot.hidden for spot in drawn.panel.spots] == [None, True]
    assert [tuple(drawn.color_at(label.point)) for label in labels] == [MARK_COLOR, colors.PAPER]


def test_crowded_labels_cover_neither_each_other_nor_the_border():
    spots = np.random.default_rng(0).uniform((740, 20), (770, 50), (40, 2))
    badges = [Badge(f"A{index}", tuple(spot), MARK_COLOR, False) for index, spot in enumerate(spots)]
    boxes = arrange(Pen(Pillow.new("RGB", (800, 600))), badges)
    assert all(box and 0 <= box[0] < box[2] < 800 and 0 <= box[1] < box[3] < 600 for box in boxes)
    assert not any(a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3] for a, b in combinations(boxes, 2))


def cells_of(scene, part_id, wanted, divisions=32):
    part = scene.parts[part_id]
    mesh = scene.meshes[part.mesh]
    partial = []
    for face, corners in enumerate(mesh.vertices[mesh.triangles] @ part.placement[:3, :3].T + part.placement[:3, 3]):
        runs = []
        for i, j in np.ndindex(divisions, divisions):
            if wanted(*corners[0] + np.array([i + 0.5, j + 0.5]) @ (corners[1:] - corners[0]) / divisions):
                runs += [2 * (i * divisions + j), 2]
        partial.append(Cells(face=face, divisions=divisions, runs=runs))
    return Patch(part_id=part_id, partial=partial)


def test_highlights_lines_and_arrows_move_with_their_part():
    patch = cells_of(STACK, 1, lambda x, y, z: y == -1 and 0 < x < 0.8 and 3 < z < 3.8)
    overlay = Overlay(
        highlights=[Highlight(part_id=0, color=(0, 255, 0)), Highlight(part_id=1, patch=patch, color=(0, 0, 255))],
        lines=[Line(points=[(-1, -1, 2.5), (3, -1, 2.5)], part_id=1, arrow=True)],
    )
    drawn = Drawn(STACK, (400, 300), heading="front", explode=1, overlay=overlay)
    points = (0, 0, -1.5), (0.4, 0, 4.9), (1.5, 0, 4), (2.7, 0, 4.08)
    assert [hue(drawn.color_at(point)) for point in points] == [GREEN, BLUE, RED, RED]
    assert np.ptp(drawn.color_at((-0.4, 0, 4.9))) < 20


def test_scalars_are_painted_by_triangle_or_by_point_in_the_files_frame():
    drawn = Drawn(
        meshes.alone(SQUARE),
        (600, 300),
        {0: ScalarMap("", lambda parts, faces, points: 2.0 * faces - 1, -1, 1)},
        heading="top",
    )
    assert [hue(drawn.color_at((x, x, 0))) for x in (-0.5, 0.5)] == [BLUE, RED]
    above = ScalarMap("Height", lambda parts, faces, points: np.sign(points[:, 2] - 3), -1, 1)
    drawn = Drawn(STACK, (600, 300), {0: above}, heading="front", explode=1)
    assert [hue(drawn.color_at((0, 0, z))) for z in (4.3, 4.7)] == [BLUE, RED]


def test_what_the_font_lacks_is_spelled_out():
    assert writable("⌀5 → 6\nGeha\u0308use 支架 ±1°") == "Ø5 -> 6 Gehause ZhiJia ±1°"
