import json
from itertools import groupby
from xml.etree import ElementTree

import numpy as np
import pytest
from pytest import approx

from tests import threemf_builder as threemf
from tests.geometry.checks.judging import block, mesh
from tests.servers import eventually, next_event, refused
from tests.stl_builder import box, stl


def as_stl(solid):
    shape = mesh(solid)
    return stl(shape.vertices[shape.triangles].astype(np.float32))


def as_3mf(solid, members=None):
    shape = mesh(solid)
    return threemf.package(threemf.model(threemf.mesh_object(1, shape.vertices, shape.triangles)), members)


FINNED = as_stl(block((20, 20, 4)) + block((0.5, 10, 8), (10, 5, 4)))
TABLE = as_stl(block((6, 6, 10), (7, 7, 0)) + block((20, 20, 2), (0, 0, 10)))
OPEN = stl(mesh(block(20)).vertices[mesh(block(20)).triangles[1:]].astype(np.float32))


def check(report, check_id):
    return next(entry for entry in report["checks"] if entry["id"] == check_id)


def validated(agent, data, name="part.stl", **fields):
    return agent.validate(file=[agent.upload(data, name)], **fields)


@pytest.mark.parametrize(("data", "name"), [(box(20), "cube.stl"), (as_3mf(block(20)), "cube.3mf")], ids=["stl", "3mf"])
def test_a_plain_cube_prints_and_leaves_no_project(agent, data, name):
    before = agent.projects()["projects"]
    report = validated(agent, data, name, profile="print")
    assert report["verdict"] == "pass"
    assert ("taken as mm" in check(report, "FILE-003")["message"]) == name.endswith("stl")
    assert report == validated(agent, data, name, profile="print")
    assert agent.projects()["projects"] == before


def test_an_open_mesh_fails_print_but_not_web(agent):
    assert [validated(agent, OPEN, profile=name)["verdict"] for name in ("print", "web")] == ["fail", "warn"]


def test_a_place_in_a_second_file_with_other_units_becomes_a_mark(review, agent):
    files = [agent.upload(box(2), "cube.stl"), agent.upload(FINNED, "fin.stl")]
    review.agent.open(file=files, units="cm", up="y")
    wall = check(review.agent.validate(profile="print", limits={"wall": 6}), "PRN-001")
    place = wall["places"][0]
    assert (wall["value"], place["part"], place["part_id"]) == (5, "fin", 1)
    assert review.agent.mark(part_id=1, point=place["point"])["mark"]["point"] == approx(place["point"])
    assert place["point"][0] in (10, 10.5)


def test_files_meet_only_when_they_are_in_place(review, agent):
    files = [agent.upload(box(10), "a.stl"), agent.upload(box(10, (8, 0, 0)), "b.stl")]
    review.agent.open(file=files)
    assert check(review.agent.validate(profile="assembly"), "ASM-001")["status"] == "skip"
    review.agent.open(file=files, layout="in_place")
    overlap = check(review.agent.validate(profile="assembly"), "ASM-001")
    assert (overlap["status"], overlap["value"], overlap["unit"]) == ("fail", 200, "units³")
    assert overlap["places"][0]["other_part"] == "b"


def test_the_checks_on_files(agent):
    lost = validated(agent, b"mtllib gone.mtl\nusemtl red\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nl 1 2\n", "a.obj")
    assert [check(lost, name)["status"] for name in ("FILE-001", "FILE-002", "FILE-004")] == ["info", "warn", "pass"]
    huge = validated(agent, as_3mf(block(120_000)), "huge.3mf", profile="web", limits={"file_mib": 0.0001})
    assert [check(huge, name)["status"] for name in ("FILE-003", "FILE-004", "PERF-004")] == ["pass", "warn", "warn"]
    assert check(validated(agent, box(0.02), profile="print"), "FILE-004")["status"] == "warn"


def test_a_slicer_project_brings_its_bed(agent):
    settings = json.dumps({"printable_area": ["0x0", "180x0", "180x180", "0x180"], "printable_height": "180"})
    project = as_3mf(block((50, 50, 200), (60, 60, 0)), {"Metadata/project_settings.config": settings})
    assert check(validated(agent, project, "tall.3mf"), "PRN-004")["value"] == 20


def test_a_projects_profile_runs_on_publishing_and_tells_what_changed(review):
    review.publish(FINNED)
    review.agent.gate(profile="print")
    with review.guest().socket(review.project) as socket:
        eventually(lambda: review.agent.status()["present"])
        review.publish(TABLE)
        while (event := next_event(socket))["kind"] != "checked":
            pass
    report = review.person.validate()
    assert (event["version"], report["verdict"]) == ("v2", "warn")
    assert report["since"] == {"version": "v1", "new": ["PRN-002"], "mended": ["PRN-001"]}


def test_a_bed_face_is_remembered_for_later_versions(review):
    review.publish(TABLE, "table.stl")
    place = check(review.agent.validate(), "PRN-002")["places"][0]
    review.person.gate(part_id=0, bed_face=place["bed_face"])
    review.publish(as_stl(block((6, 6, 12), (7, 7, 0)) + block((20, 20, 2), (0, 0, 12))), "table 2.stl")
    assert review.agent.validate()["verdict"] == "pass"
    assert review.person.gate(part_id=0) == {}
    assert review.agent.validate()["verdict"] == "warn"


def test_a_saved_profile_serves_the_team_and_no_outsider(agent, outsider):
    agent.save_profile(name="Resin", base="print", limits={"wall": 0.4, "PRN-002": "off"})
    report = validated(agent, FINNED, profile="resin")
    assert (report["verdict"], check(report, "PRN-001")["limit"]) == ("pass", 0.4)
    assert "PRN-002" not in str(report)
    assert "resin" in str(agent.profiles())
    assert "resin" not in str(outsider.profiles())
    with refused("FORBIDDEN"):
        outsider.save_profile(name="resin", base="web", limits={})
    with refused("CONFLICT"):
        agent.save_profile(name="web", base="web", limits={})


@pytest.mark.parametrize(
    ("fields", "saying"),
    [
        ({"profile": "wood"}, "web, mobile"),
        ({"limits": {"walls": 1}}, "Valid fields: triangles"),
        ({"limits": {"wall": -1}}, "`wall`"),
        ({"limits": {"GEO-002": 3}}, "fail, warn, info or off"),
        ({"version": "v1"}, "not both"),
    ],
)
def test_bad_input_is_refused_by_its_cause(agent, fields, saying):
    with refused("INVALID_INPUT", saying=saying):
        validated(agent, box(), **fields)


def test_a_time_limit_gives_a_skip_that_is_not_stored(agent):
    dense = as_stl(block(21).refine(60))
    only = {
        entry["id"]: "off" for entry in validated(agent, box(), profile="print")["checks"] if entry["id"] != "PRN-001"
    }
    hurried = validated(agent, dense, profile="print", limits=only | {"seconds": 0.002})
    assert (hurried["verdict"], check(hurried, "PRN-001")["status"]) == ("warn", "skip")
    assert "time limit" in check(hurried, "PRN-001")["message"]
    assert validated(agent, dense, profile="print", limits=only)["verdict"] == "pass"


def test_faults_come_first_and_passes_last(agent):
    report = validated(agent, TABLE, profile="print", limits={"bed": [5, 5, 5]})
    assert [check["id"] for check in report["checks"][:2]] == ["PRN-004", "PRN-002"]
    statuses = [status for status, _ in groupby(check["status"] for check in report["checks"])]
    assert statuses == ["fail", "warn", "info", "skip", "pass"]


def test_full_mode_adds_render_checks_and_pictures_and_a_version_has_maps(review, agent, server):
    report = validated(agent, box(), profile="web", mode="full")
    assert check(report, "RND-002")["status"] == "pass"
    assert len(report["pictures"]) == 6
    assert agent.raw("GET", report["pictures"][0]["url"].removeprefix(server.url)).body.startswith(b"\x89PNG")
    review.publish(TABLE)
    url = review.person.check_map(kind="overhang")["download"]["url"]
    assert agent.raw("GET", url.removeprefix(server.url)).body.startswith(b"MCM1")


def test_the_command_sets_its_exit_status_and_writes_junit(server, tmp_path):
    (path := tmp_path / "a<b.stl").write_bytes(TABLE)
    assert server.cli("validate", path, "--fail-on", "fail")["verdict"] == "warn"
    server.cli("validate", path, "--fail-on", "warn", "--junit", tmp_path / "report.xml", status=1)
    suite = ElementTree.parse(tmp_path / "report.xml").find("testsuite")
    assert suite.get("failures") == "1"
    assert "a<b at" in suite.find("testcase[@name='PRN-002']/failure").text
