import io
import math
from math import pi

import pytest
import trimesh
from PIL import Image
from pytest import approx

from benchmarks.meshes import lumpy_torus
from meshcue.client.shortening import as_text
from tests import cad_builder, stl_builder
from tests.conftest import Review
from tests.designs.building import write_stl
from tests.gltf_builder import GltfBuilder
from tests.servers import refused

VIEW = {"camera": {"position": [30, 30, 30], "target": [5, 5, 5]}, "hidden": [0], "explode": 1}


@pytest.fixture
def plate(review, tmp_path):
    """40 × 20 × 6, with a Ø5 hole at (20, 10)."""
    path = cad_builder.write_step(tmp_path / "plate.step", cad_builder.plate_with_hole(), "lid")
    review.publish(path.read_bytes(), path.name)
    return review


def anchor_at(review, point, **fields):
    mark = review.agent.mark(point=point, **fields)["mark"]
    return {name: mark[name] for name in ("part_id", "face", "barycentric")}


def picture(format, size=(40, 20), **options):
    output = io.BytesIO()
    Image.new("RGB", size, "red").save(output, format, **options)
    return output.getvalue()


def fetch(review, download):
    return review.agent.rest.raw("GET", download["url"].removeprefix(review.agent.rest.server.url)).body


def test_a_region_is_a_feature_a_spread_or_a_disc(plate):
    hole = plate.pin((22.5, 10, 3), kind="region")
    assert (hole["feature"]["kind"], hole["region"]["area"]) == ("hole", approx(30 * pi, rel=0.01))
    assert "coverage" not in hole["region"]
    assert plate.pin((5, 5, 6), kind="region", spread=10)["region"]["bounds"] == [[0, 0, 6], [40, 20, 6]]
    assert plate.pin((5, 5, 6), kind="region", spread=95)["region"]["bounds"] == [[0, 0, 0], [40, 20, 6]]
    assert plate.pin((8, 10, 6), kind="region", radius=3)["region"]["area"] == approx(9 * pi, rel=0.02)


def test_a_brush_covers_part_of_a_triangle_and_finds_its_own_label(review):
    review.publish()
    coverage = [{"part_id": 0, "runs": [0, 1], "partial": [{"face": 5, "divisions": 4, "runs": [0, 7]}]}]
    mark = review.person.mark(kind="region", coverage=coverage, version="v1", geometry=True)["mark"]
    assert (mark["region"]["area"], mark["region"]["coverage"], mark["face"]) == (50 + 50 * 7 / 16, coverage, 0)
    for wrong, saying in [([0, 13], "no triangle 12"), ([3, 2, 4, 1], "ascending"), ([], "covers nothing")]:
        with refused("INVALID_INPUT", saying=saying):
            review.person.mark(kind="region", coverage=[{"part_id": 0, "runs": wrong}], version="v1")


def test_an_edge_has_its_length_and_radius(plate):
    rim = plate.pin((22.7, 10, 6), kind="edge", requirement={"quantity": "radius", "value": 2.5})
    assert (rim["edge"]["shape"], rim["edge"]["center"], rim["requirement"]["verdict"]) == (
        "circle",
        [20, 10, 6],
        "pass",
    )
    side = plate.pin((10, 0.2, 6), kind="edge", geometry=True)["edge"]
    assert (side["length"], sorted(side["outline"])) == (40, [[0, 0, 6], [40, 0, 6]])


@pytest.mark.parametrize("typed", ["GEHÄUSE", "geha\u0308use"])
@pytest.mark.parametrize("stored", ["Gehäuse", "Geha\u0308use"])
def test_a_parts_name_is_found_in_any_case_and_however_its_accents_are_stored(review, stored, typed):
    builder = GltfBuilder()
    for name in ("lid", stored):
        builder.node(name, mesh=builder.box(1))
    review.publish(builder.glb(), "pair.glb")
    assert [part["id"] for part in review.agent.describe(part=typed)["parts"]] == [1]


def test_a_part_needs_only_its_name(plate):
    mark = plate.person.mark(kind="part", part="LID")["mark"]
    assert (mark["part"], mark["bounds"], "feature" in mark) == ("lid", [[0, 0, 0], [40, 20, 6]], False)
    with refused("NOT_FOUND", saying="lid"):
        plate.person.mark(kind="part", part="lod")


def test_an_arrow_keeps_its_typed_unit(plate):
    typed = plate.pin((5, 5, 6), kind="arrow", direction=(0, 0, 2), distance=0.25, unit="in")["arrow"]
    assert typed == {"to": [5, 5, 12.35], "direction": [0, 0, 1], "distance": 0.25, "unit": "in"}
    assert plate.pin((5, 5, 6), kind="arrow", to=(8, 9, 6))["arrow"]["distance"] == 5
    assert plate.person.edit_mark(mark="A", point=(7, 7, 6))["mark"]["arrow"] == typed | {"to": [7, 7, 12.35]}
    with refused("INVALID_INPUT", saying="no direction"):
        plate.pin((5, 5, 6), kind="arrow", to=(5, 5, 6))


def test_a_sketch_is_read_by_its_corners_and_drawn_whole(review):
    review.publish()
    stroke = [[step / 10, 0, 15] for step in range(100)] + [[10, step / 10, 15] for step in range(101)]
    shapes = [{"type": "stroke", "points": stroke}, {"type": "circle", "points": [[5, 5, 15]], "radius": 2}]
    review.person.mark(kind="sketch", sketch={"shapes": shapes, "normal": [0, 0, 3], "section": True}, view=VIEW)
    review.person.submit()
    brief = review.agent.read()["submission"]["marks"][0]
    assert brief["sketch"]["shapes"] == [
        {"type": "stroke", "points": [[0, 0, 15], [10, 0, 15], [10, 10, 15]]},
        shapes[1],
    ]
    assert "view" not in brief
    for whole in (review.agent.read(geometry=True)["submission"], review.agent.marks(geometry=True)):
        assert (whole["marks"][0]["sketch"]["shapes"], whole["marks"][0]["view"]) == (shapes, VIEW)


def test_a_measurement_is_judged_by_its_own_values(plate):
    between = {"kind": "measure", "a": "feature:22.5,10,3", "b": "feature:0,5,3"}
    for quantity, value in [("distance", 20), ("clearance", 17.5)]:
        mark = plate.person.mark(**between, requirement={"quantity": quantity, "min": 18})["mark"]
        assert (mark["requirement"]["value"], mark["requirement"]["verdict"] == "pass") == (value, value > 18)
    assert [point[0] for point in mark["measure"]["points"]] == [17.5, 0]
    assert plate.person.mark(kind="measure", a="edge:22.6,10,6")["mark"]["measure"]["diameter"] == 5
    assert plate.person.mark(kind="measure", a="lid", b="5,5,9")["mark"]["measure"]["distance"] == 3


@pytest.mark.parametrize(
    ("point", "sort", "distance"),
    [
        ((0.3, 0.2, 6), "vertex", 6),
        ((19.8, 0.2, 6), "midpoint", 436**0.5),
        ((9, 0.2, 6), "edge", 6),
        ((9, 9, 6), "feature", 6),
    ],
)
def test_what_is_snapped_to_can_be_measured(plate, point, sort, distance):
    pick = anchor_at(plate, point)
    snap = plate.person.preview(kind="snap", within=0.5, version="v1", **pick)["snap"]
    assert plate.person.measure(a=snap["thing"], b="0,0,0", version="v1")["distance"] == approx(distance, rel=1e-5)
    mark = plate.person.mark(kind="measure", a=snap["thing"], b="0,0,-9", picks=[pick], version="v1")["mark"]
    assert (snap["sort"], mark["measure"]["a"]["sort"], mark["measure"]["b"]["sort"]) == (sort, sort, "point")


def test_on_a_freeform_mesh_the_very_spots_are_measured(review):
    vertices, triangles = lumpy_torus(30_000)
    review.publish(stl_builder.stl(vertices[triangles]))
    spots = vertices[triangles[[100, 9_000]]].astype(float).mean(axis=1)
    snapped = [review.person.preview(kind="snap", within=0.01, point=spot.tolist())["snap"]["thing"] for spot in spots]
    for a, b in (snapped, [thing.replace("surface", "feature") for thing in snapped]):
        assert review.person.measure(a=a, b=b)["distance"] == approx(math.dist(*spots), rel=1e-5)
        assert review.person.mark(kind="measure", a=a, b=b)["mark"]["measure"]["distance"] == approx(
            math.dist(*spots), rel=1e-5
        )


def test_a_rim_offers_its_centre(plate):
    snap = plate.person.preview(kind="snap", within=0.5, point=(22.7, 10, 6))["snap"]
    assert snap["center"] == "point:20,10,6"
    assert plate.person.mark(kind="measure", a=snap["center"], b="0,0,6")["mark"]["measure"]["a"]["sort"] == "center"


def test_a_snap_names_its_file_when_files_stand_apart(review):
    boxes = {"base.stl": stl_builder.box(), "lid.stl": stl_builder.box(4)}
    review.agent.open(file=[review.agent.rest.upload(data, name) for name, data in boxes.items()])
    snap = review.person.preview(kind="snap", within=0.3, point=(1, 0.1, 4), part_id=1)["snap"]
    assert review.person.measure(a=snap["thing"], file=snap["file"])["length"] == 4


@pytest.mark.parametrize(("part_id", "length"), [(0, 8), (1, 2)])
def test_a_snap_stays_on_its_part_where_another_touches_it(review, part_id, length):
    base, block = (trimesh.creation.box(bounds=box) for box in ([[-4, -1, -1], [4, 3, 0]], [[-1, -1, 0], [1, 1, 2]]))
    review.publish(trimesh.Scene([base, block]).export(file_type="3mf"), "stack.3mf")
    snap = review.person.preview(kind="snap", within=0.2, point=(0.4, -0.9, 0), part_id=part_id)["snap"]
    assert review.person.measure(a=snap["thing"], version="v1")["length"] == length


def test_a_picture_that_cannot_be_drawn_does_not_fail_the_read(own_server):
    server = own_server()
    person = server.rest("reviewer", "--reviewer")
    review = Review("plate", server.local, person, person)
    review.publish()
    (server.home / "files" / "pictures").write_bytes(b"")
    review.send()
    answer = review.agent.read(picture=True)
    assert (len(answer["submission"]["marks"]), answer["notices"][0]["code"]) == (1, "NO_PICTURE")


def test_a_preview_is_what_the_mark_takes(plate):
    for kind, choice in [("region", {"spread": 20}), ("region", {"radius": 2}), ("edge", {"tangent": True})]:
        marked = plate.pin((9, 1, 6), kind=kind, geometry=True, **choice)
        assert plate.person.preview(kind=kind, point=(9, 1, 6), **choice)[kind] == marked[kind]


def test_an_edit_can_change_the_kind_and_keeps_what_it_leaves_out(plate):
    plate.pin((8, 10, 6), note="here", view=VIEW)
    edit = plate.person.edit_mark
    assert edit(mark="A", kind="region", radius=2)["mark"]["point"] == [8, 10, 6]
    moved = edit(mark="A", point=(30, 10, 6), geometry=True)["mark"]
    assert (moved["region"]["radius"], moved["note"], moved["view"]) == (2, "here", VIEW)
    assert moved["region"]["bounds"][0][0] == approx(28, abs=0.2)
    assert "region" not in edit(mark="A", kind="pin")["mark"]
    with refused("INVALID_INPUT", saying="`to` needs `kind` arrow"):
        edit(mark="A", to=(1, 2, 3))


def test_a_picture_reaches_the_agent_upright_and_without_metadata(review):
    review.publish()
    exif = Image.Exif()
    exif.update({0x0112: 6, 0x010F: "secret camera"})
    photo = picture("JPEG", (4000, 2000), exif=exif, comment=b"secret place")
    review.pin(attachment=review.person.rest.upload(photo, "photo.png"))
    review.pin(attachment=review.person.rest.upload(picture("PNG"), "other.png"))
    assert "attachment" not in review.person.edit_mark(mark="B", remove_attachment=True)["mark"]
    review.person.submit()
    (download,) = review.agent.read()["pictures"]
    data = fetch(review, download)
    assert (download["name"], Image.open(io.BytesIO(data)).size, b"secret" in data) == (
        "A-photo.jpeg",
        (800, 1600),
        False,
    )
    assert fetch(review, review.teammate.marks()["marks"][0]["attachment"]) == data


def test_only_ones_own_sound_pictures_are_attached(review):
    review.publish()
    for data in (b"<svg xmlns='http://www.w3.org/2000/svg'/>", picture("GIF"), picture("PNG", (400, 400))[:100]):
        with refused("INVALID_INPUT", saying="not a PNG"):
            review.pin(attachment=review.person.rest.upload(data, "a.png"))
    with refused("INVALID_INPUT", saying="no upload"):
        review.pin(attachment=review.teammate.rest.upload(picture("PNG"), "a.png"))


@pytest.mark.parametrize("suffix", ["step", "stl"])
def test_a_read_of_eight_holes_is_small_and_has_a_picture(review, tmp_path, suffix):
    centres = [(7.35 + 11.1 * index, 10.25) for index in range(8)]
    holes = [cad_builder.cylinder(5, 6, (x, y, 0)) for x, y in centres]
    write = cad_builder.write_step if suffix == "step" else write_stl
    path = write(tmp_path / f"plate.{suffix}", cad_builder.cut(cad_builder.box(95, 20, 6), *holes))
    review.publish(path.read_bytes(), path.name, units="mm")
    for x, y in centres:
        review.pin((x + 1.93, y + 1.61, 3.317), note="M6 clearance here")
    review.person.submit()
    answer = review.agent.read(picture=True)
    assert Image.open(io.BytesIO(fetch(review, answer["picture"]))).format == "PNG"
    assert {mark["feature"]["diameter"] for mark in answer["submission"]["marks"]} == {5}
    answer["picture"] = {"name": answer["picture"]["name"]}
    assert len(as_text(answer).encode()) <= 4800, as_text(answer)
