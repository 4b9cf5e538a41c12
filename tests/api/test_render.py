import io
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from pytest import approx

from tests.servers import Rest, refused
from tests.stl_builder import box


def fetched(server, answer):
    response = Rest(server).raw("GET", answer["picture"]["url"].removeprefix(server.url))
    assert (response.status, response.headers["Content-Type"]) == (200, "image/png")
    return Image.open(io.BytesIO(response.body))


def publish_pair(review, origin=(0, 0, 0)):
    upload = review.agent.rest.upload
    review.agent.open(file=[upload(box(), "base.stl"), upload(box(20, origin), "lid.stl")])


def test_a_picture_comes_with_a_camera_that_draws_it_again(review, server):
    review.publish()
    answer = review.agent.render(grid=True)
    assert fetched(server, answer).size == (answer["picture"]["width"], answer["picture"]["height"]) == (1024, 768)
    again = review.agent.render(camera=answer["camera"], grid=True)
    assert np.array_equal(fetched(server, answer), fetched(server, again))


def test_a_repeat_is_not_drawn_again_until_what_it_shows_changes(review, server):
    review.publish()
    first = review.agent.render(size=200)["picture"]["id"]
    path = server.home / "files" / "pictures" / f"{first}.png"
    stored = path.stat().st_ino
    assert review.agent.render(size="200x150")["picture"]["id"] == first
    assert path.stat().st_ino == stored
    review.agent.mark(point=(5, 5, 10))
    assert review.agent.render(size=200)["picture"]["id"] != first


@pytest.mark.parametrize("options", [{}, {"view": "sheet"}, {"mark": "A"}, {"explode": 1, "ghost": "base"}])
def test_pick_on_a_marks_pixel_gives_that_marks_surface(review, options):
    publish_pair(review, origin=(5e6, 0, 0))
    mark = review.agent.mark(point=(5e6 + 3, 12, 20), file="lid.stl")["mark"]
    answer = review.agent.render(**options)
    (spot,) = answer["marks"]
    for named in ({"picture": answer["picture"]["id"]}, options):
        picked = review.agent.pick(pixel=spot["pixel"], **named)
        assert [picked[name] for name in ("part", "part_id", "face", "normal")] == ["lid", 1, mark["face"], [0, 0, 1]]
        assert picked["point"] == approx(mark["point"], abs=0.01)
        assert picked["feature"]["kind"] == "plane"


def test_a_sheet_has_a_camera_for_each_view(review):
    review.publish()
    answer = review.agent.render(view="Sheet", size=[600, 400])
    normals = {}
    for panel in answer["panels"]:
        left, top, width, height = panel["box"]
        picked = review.agent.pick(picture=answer["picture"]["id"], pixel=[left + width / 2, top + height / 2])
        normals[panel["view"]] = picked["normal"]
        assert np.sign(np.subtract(panel["camera"]["position"], panel["camera"]["target"])).tolist() == picked["normal"]
    assert (len(normals), normals["top"], normals["left"]) == (6, [0, 0, 1], [-1, 0, 0])


def test_pick_says_when_it_meets_nothing_or_a_cap(review):
    review.publish()
    assert review.agent.pick(pixel=[2, 2]) == {"version": "v1", "hit": False}
    cap = review.agent.pick(view="section", section={"point": [0, 0, 4], "normal": [0, 0, 1]}, pixel=[511.5, 383.5])
    assert (cap["cut"], cap["part"], cap["point"]) == (True, "box", approx([5, 5, 4]))


def test_a_picture_keeps_its_version_and_its_project(review, agent):
    review.publish()
    picture = review.agent.render(view="top", size=100)["picture"]["id"]
    review.publish(box(30))
    picked = review.agent.pick(picture=picture, pixel=[50, 37])
    assert (picked["version"], picked["point"][2]) == ("v1", 10)
    other = f"{review.project}-other"
    agent.open(project=other, file=[agent.upload(box(), "box.stl")])
    with refused("NOT_FOUND", saying="`render` it again"):
        agent.pick(project=other, picture=picture, pixel=[50, 37])


def test_parts_are_chosen_by_name_or_id(review):
    publish_pair(review)
    for options in ({"parts": "lid"}, {"parts": [1]}, {"frame": ["LID"]}):
        assert review.agent.pick(view="top", pixel=[511.5, 383.5], **options)["point"] == approx([10, 10, 20])


def test_a_draft_is_drawn_only_for_its_author(review):
    review.publish()
    review.pin()
    assert [spot["label"] for spot in review.person.render(size=100)["marks"]] == ["A"]
    assert "marks" not in review.agent.render(size=100)
    with refused("NOT_FOUND", saying="no mark A"):
        review.agent.render(mark="A")


@pytest.mark.parametrize(
    ("options", "saying"),
    [
        ({"size": [4097, 10]}, "4,096"),
        ({"view": "fornt"}, "'front', 'back'"),
        ({"ghost": ["bx"]}, "box"),
        ({"view": "section"}, "needs a `section`"),
        ({"view": "section", "section": {"point": [0, 0, 99], "normal": [0, 0, 1]}}, "cuts none"),
        ({"section": {"point": [0, 0, 0], "normal": [0, 0, 0]}}, "no length"),
        ({"section": {"point": [0, 0, 1e300], "normal": [0, 0, 1]}}, "nowhere near"),
        ({"camera": {"position": [1, 1, 1], "target": [1, 1, 1]}}, "that differ"),
        ({"camera": {"position": [1e300, 1, 1], "target": [1, 1, 1]}}, "near the model"),
        ({"camera": {"position": [0, 0, 50], "target": [1, 1, 1], "height": 1e-300}}, "`height`"),
        ({"camera": {"position": [0, 0, 50], "target": [1, 1, 1]}, "view": "top"}, "leave out `view`"),
    ],
)
def test_bad_options_are_refused_with_their_cause(review, options, saying):
    review.publish()
    with refused("NOT_FOUND" if "ghost" in options else "INVALID_INPUT", saying=saying):
        review.agent.render(**options)


def test_pick_refuses_a_pixel_outside_and_two_descriptions(review):
    review.publish()
    with refused("INVALID_INPUT", saying="1024 × 768"):
        review.agent.pick(pixel=[1024, 5])
    with refused("INVALID_INPUT", saying="leave out view"):
        review.agent.pick(pixel=[5, 5], picture="0" * 16, view="top")


def test_a_thumbnail_has_no_background_and_is_for_those_who_see_the_project(review, agent, outsider, server):
    review.publish()
    path = f"/api/v1/projects/{review.project}/thumbnail?version=v1"
    image = Image.open(io.BytesIO(agent.raw("GET", path).body))
    assert (image.size, image.getpixel((1, 1))[3], image.getpixel((160, 120))[3]) == ((320, 240), 0, 255)
    assert [caller.raw("GET", path).status for caller in (outsider, Rest(server))] == [404, 401]


def in_django(server, project, code):
    """What the code prints, with the project's `version` at hand."""
    start = "from reviews import models; from reviews.drawing import pictures; "
    start += f"version = models.Project.objects.get(slug={project!r}).active"
    command = [sys.executable, Path(__file__).parents[2] / "manage.py", "shell", "-v0", "-c", f"{start}\n{code}"]
    return subprocess.run(command, env=server.env, capture_output=True, text=True, check=True).stdout.strip()


def test_one_picture_shows_marks_on_opposite_sides_from_a_saved_view_and_another(review, server):
    review.publish()
    review.pin((5, 5, 10))
    review.pin((5, 5, 0))
    camera = {"position": [5, -20, 60], "target": [5, 5, 10], "fov": 30}
    saving = f"version.marks.filter(number=1).update(view={{'camera': {camera}}})"
    key = in_django(server, review.project, f"{saving}; print(pictures.marks_picture(version, version.marks.all()))")
    path = server.home / "files" / key
    assert Image.open(path).size == (1152, 432)
    panels = json.loads(path.with_suffix(".json").read_text())["panels"]
    assert [[(spot["label"], spot["hidden"]) for spot in panel["spots"]] for panel in panels] == [
        [("A", None)],
        [("B", None)],
    ]
    assert panels[0]["shot"]["camera"]["position"] == camera["position"]
    assert review.person.render(mark="a", size=100)["camera"] == camera


@pytest.mark.parametrize(
    "mark",
    [
        {"kind": "region", "radius": 3},
        {"kind": "part"},
        {"kind": "edge", "point": [5, 0.1, 10]},
        {"kind": "arrow", "to": [9, 5, 10]},
        {"kind": "sketch", "sketch": {"shapes": [{"type": "circle", "points": [[5, 5, 10]], "radius": 3}]}},
    ],
    ids=lambda mark: mark["kind"],
)
def test_a_mark_is_drawn_with_its_extent(review, server, mark):
    def tinted():
        pixels = np.asarray(fetched(server, review.person.render(view="top", size=400)).convert("RGB"), int)
        return np.count_nonzero(pixels[..., 0] - pixels[..., 2] > 40)

    review.publish()
    review.pin()
    letter_alone = tinted()
    review.person.delete_mark(mark="A")
    review.person.mark(**{"point": [5, 5, 10]} | mark)
    assert tinted() > letter_alone + 80
