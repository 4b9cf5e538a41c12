from collections import Counter
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.browser.inbox import next_submission
from tests.browser.test_seeing import AXE, COMPLAINTS
from tests.client.test_watch import watching
from tests.scad_builder import BLOCK, write
from tests.servers import eventually
from tests.stl_builder import box

DESIGN = """\
/* [Size] */
// Outer width
width = 10; // [1:50]
corner = [1, 2];
/* [Lid] */
include_lid = false;
screw = 3.4; // [3.4:M3, 4.5:M4]
note = "<img src=x>";
echo(area = width * 8);
assert(width != 13, "unlucky");
cube([width, 8, 6]);
"""


@pytest.fixture
def publish(server, review, tmp_path):
    def publish_one(files, *words):
        server.cli("open", "--project", review.project, write(tmp_path, files), "--no-browser", *words, cwd=tmp_path)

    return publish_one


@pytest.fixture(scope="module")
def keeper(server):
    return server.rest("source-keeper", "--admin")


@pytest.fixture
def allow_guests(keeper, project):
    return lambda: keeper.edit_project(project=project, guests_see_source=True)


def open_source(tab, view="Code"):
    tab.page.get_by_role("tab", name="Source").click()
    if view != "Code":
        tab.page.get_by_role("button", name=view).click()
    return tab.page.get_by_role("complementary", name="Source")


def type_value(tab, name, typed):
    field = tab.page.get_by_role("textbox", name=name, exact=True)
    field.fill(typed)
    field.press("Enter")


def test_code_is_shown_with_its_changes_and_values_are_sent_without_marks(review, visit, allow_guests, publish):
    publish({"case.scad": DESIGN})
    publish({"case.scad": DESIGN.replace("width = 10", "width = 12")})
    tab = visit(AXE.read_text(encoding="utf-8")).showing("v2")
    expect(tab.page.get_by_role("tab", name="Source")).to_have_count(0)
    allow_guests()

    tab.page.get_by_role("tab", name="Changes").click()
    expect(tab.page.get_by_role("list", name="Changes in the source")).to_contain_text("width 10 → 12")
    tab.page.get_by_role("link", name="case.scad").click()
    expect(tab.page.locator("del")).to_have_text("width = 10; // [1:50]")
    expect(tab.page.locator("ins [data-kind=number]")).to_have_text("12")
    expect(tab.page.locator("[data-kind=string]")).to_have_text(['"<img src=x>"', '"unlucky"'])
    for theme in ("Auto", "Light", "Dark", "Solarized Light", "Solarized Dark"):
        if theme.startswith("Solarized"):
            assert tab.page.evaluate(COMPLAINTS) == []
        tab.button(f"Theme: {theme}").click()
    expect(open_source(tab, "Output")).to_contain_text("area = 96")

    panel = open_source(tab, "Parameters")
    for typed, fault in (("51", "from 1 to 50"), ("4mm", "without a unit")):
        type_value(tab, "width", typed)
        expect(panel.get_by_role("alert")).to_contain_text(fault)
    expect(tab.send).to_be_disabled()
    type_value(tab, "width", "20,5")
    type_value(tab, "corner[1]", "-3")
    panel.get_by_label("include_lid").check()
    panel.get_by_label("screw").select_option(label="M4")
    expect(tab.note).to_have_count(0)
    type_value(tab, "Value", 'say "hi"')
    tab.send.click()
    sent = {each["name"]: each["value"] for each in next_submission(review)["parameters"]}
    assert sent == {"width": 20.5, "corner": [1, -3], "include_lid": True, "screw": 4.5, "note": 'say "hi"'}
    expect(tab.page.get_by_role("log")).to_contain_text("width 12 → 20.5")
    expect(tab.send).to_be_disabled()


def test_the_strip_shows_where_values_are_still_unsent(visit, allow_guests, publish):
    publish({"case.scad": DESIGN})
    publish({"case.scad": DESIGN.replace("width = 10", "width = 12")})
    allow_guests()
    tab = visit().showing("v2")
    strip = tab.page.get_by_role("navigation", name="Versions")
    open_source(tab, "Parameters")
    type_value(tab, "width", "20")
    strip.get_by_role("button", name="v1").click()
    tab.showing("v1").page.reload()
    expect(strip.get_by_title("Unsent values")).to_have_text("v2")
    expect(strip.locator(".dot")).to_have_count(1)
    strip.get_by_role("button", name="v2").click()
    tab.showing("v2").send.click()
    expect(strip.locator(".dot")).to_have_count(0)


def test_a_long_script_is_drawn_only_where_it_is_read(visit, allow_guests, publish, tmp_path):
    lines = [f"hole_{number} = {number}  # mm" for number in range(10_000)]
    for _ in range(2):
        publish({"part.stl": box()}, "--source", write(tmp_path, {"part.py": "\n".join(lines)}))
        lines[9_000] = "def lid(): pass"
    allow_guests()
    panel = open_source(visit().showing("v2"))
    expect(panel.locator("ins [data-kind=keyword]").first).to_be_in_viewport()
    expect(panel).to_contain_text("Same shape as v1")
    expect(panel).to_contain_text("hole_5000 = 5000")
    assert panel.locator(".line").count() <= 400


def test_values_are_previewed_and_no_mark_is_left_behind(server, review, visit, allow_guests, tmp_path):
    with watching(server, review.project, tmp_path, write(tmp_path, {"case.scad": DESIGN})) as printed:
        printed()
        allow_guests()
        tab = visit().showing("v1")
        tab.pin("on the version")
        open_source(tab, "Parameters")
        type_value(tab, "width", "13")
        expect(tab.page.get_by_role("alert")).to_contain_text("unlucky")
        type_value(tab, "width", "14")
        expect(tab.showing("preview-1").text("Preview of v1 with width = 14")).to_be_visible()
        tab.pin("on the preview")
        tab.button("Back to v1").click()
        tab.showing("v1").button("Show preview").click()
        tab.showing("preview-1")
        type_value(tab, "width", "16")
        expect(tab.showing("preview-2").text("your marks on v1, preview-1")).to_be_visible()
        tab.send.click()
        eventually(lambda: len(review.person.submissions()["submissions"]) == 2)
        first, second = (review.agent.read(submission=number)["submission"] for number in (1, 2))
    assert (first["version"], first["marks"][0]["note"]) == ("v1", "on the version")
    assert first["parameters"] == [{"name": "width", "value": 16, "was": 10}]
    assert (second["version"], second["marks"][0]["note"]) == ("preview-1", "on the preview")


def test_saves_arrive_with_few_requests_and_an_error_goes_when_mended(server, review, visit, allow_guests, tmp_path):
    main = write(tmp_path, {"block.scad": BLOCK})
    with watching(server, review.project, tmp_path, main) as printed:
        printed()
        allow_guests()
        tab = visit().showing("v1")
        expect(tab.text("Watching")).to_be_visible()
        main.write_text(BLOCK + "cubbe(1);\n")
        expect(tab.page.get_by_role("alert")).to_contain_text("block.scad:4 Ignoring unknown module 'cubbe'")

        asked = Counter()
        tab.page.on("request", lambda request: asked.update([urlsplit(request.url).path.split("/")[-1]]))
        main.write_text(BLOCK.replace("10", "11"))
        expect(tab.showing("v2").page.get_by_role("alert")).to_have_count(0)
        assert (asked["submissions"], asked["drafts"], asked["scene"]) == (0, 0, 1)
        assert asked["marks"] <= 1

        tab.overall.fill("begun on a save")
        main.write_text(BLOCK.replace("10", "12"))
        expect(tab.text("v3 has arrived")).to_be_visible()
        tab.page.reload()
        expect(tab.showing("v2").overall).to_have_value("begun on a save")
        tab.button("Show v3").click()
        strip = tab.showing("v3").page.get_by_role("navigation", name="Versions")
        expect(strip.get_by_role("button")).to_have_text(["v1", "v3"])
    expect(tab.text("Watching")).to_have_count(0)


def test_a_theme_colours_the_scene_and_the_pages_that_the_server_renders(tab, review):
    for theme in ("Auto", "Light", "Dark", "Solarized Light"):
        tab.button(f"Theme: {theme}").click()
    tab.next_frame()
    assert tuple(tab.picture()[0, 0]) == pytest.approx((0x07, 0x36, 0x42), abs=1)
    tab.page.context.clear_cookies()
    tab.tolerated += ["401", "403"]
    tab.page.goto(review.agent.invite(name="Next")["url"].replace("127.0.0.1", urlsplit(tab.page.url).hostname))
    expect(tab.page.locator("main")).to_have_css("background-color", "rgb(0, 43, 54)")
