import pytest

from tests.servers import refused
from tests.stl_builder import box

PARAMETERS = [
    {"name": "width", "value": 10, "min": 1, "max": 50},
    {"name": "screw", "value": "M3", "choices": [{"value": "M3"}, {"value": "M4"}]},
    {"name": "label", "value": "a", "max_length": 4},
    {"name": "size", "value": [1, 2]},
]
BUILD = {"program": "OpenSCAD 2021.01", "models": ["box.stl"], "parameters": PARAMETERS}
FAULT = {"code": "COMPILE_FAILED", "message": "secret", "next": "Mend it."}


def publish(review, files, data=None, **fields):
    files = {"box.scad": files} if isinstance(files, str) else files
    source = [review.agent.rest.upload(text.encode(), name) for name, text in files.items()]
    return review.publish(data, source=source, **{"build": BUILD} | fields)


def save(review, text):
    return publish(review, text, autosave=True)["version"]


def strip(review):
    return [version["name"] for version in review.agent.status()["versions"]]


def test_changed_source_with_the_same_shape_is_a_version_with_a_diff(review):
    first = publish(review, {"box.scad": "a\nb\nc\nd\n", "old.scad": "x\n", "lib/same.scad": "y\n"})
    assert (first["version"]["model"]["units"], first["version"]["has_source"]) == ("mm", True)
    files = {"box.scad": "\ufeffa\r\nB\r\nc\r\nd\r\ne\r\n", "lib/same.scad": "y\n", "new.scad": "z\n"}
    build = BUILD | {"parameters": [PARAMETERS[0] | {"value": 20}, *PARAMETERS[1:]]}
    assert [notice["code"] for notice in publish(review, files, build=build)["notices"]] == ["SAME_SHAPE"]
    source = review.person.source()
    assert (source["version"], source["against"], source["same_shape"]) == ("v2", "v1", True)
    assert [(file["path"], file.get("change")) for file in source["files"]] == [
        ("box.scad", "changed"),
        ("lib/same.scad", None),
        ("new.scad", "added"),
        ("old.scad", "removed"),
    ]
    assert source["listing"]["text"] == "a\nB\nc\nd\ne\n"
    assert source["listing"]["edits"] == [
        {"line": 2, "added": 1, "old_line": 2, "removed": ["b"]},
        {"line": 5, "added": 1, "old_line": 5, "removed": []},
    ]
    assert source["value_changes"] == [{"name": "width", "before": 10, "after": 20}]
    assert review.person.source(path="old.scad")["listing"]["edits"][0]["removed"] == ["x"]
    assert publish(review, files, build=build)["reused"]


def test_two_exports_that_differ_only_in_their_header_have_the_same_shape(review):
    publish(review, "a")
    assert publish(review, "b", b"Tuesday".ljust(80) + box()[80:])["notices"][0]["code"] == "SAME_SHAPE"
    assert review.agent.source()["same_shape"]
    assert not publish(review, "c", box(11))["notices"]


def test_compiled_units_are_not_remembered_for_other_files(review):
    publish(review, "a")
    assert review.publish(box(1000))["version"]["model"]["units"] == "unspecified"


@pytest.mark.parametrize("path", ["../up.scad", "/etc/a.scad", "C:/a.scad"])
def test_a_source_path_stays_inside(review, path):
    with refused("INVALID_INPUT", saying="source file's path"):
        publish(review, {path: "a"})


def test_proposed_values_reach_the_agent_once_they_are_sent(review):
    publish(review, "a")
    proposal = review.person.propose(values={"width": 20.5, "screw": "M3"})["proposal"]
    assert (proposal["values"], proposal["status"]) == ({"width": 20.5}, "no_watcher")
    assert "proposal" not in review.teammate.build_status()
    assert [each.build_status()["proposed_on"] for each in (review.person, review.teammate)] == [["v1"], []]
    review.person.submit(go_ahead=True)
    read = review.agent.read()
    assert read["submission"]["parameters"] == [{"name": "width", "value": 20.5, "was": 10}]
    assert "`echo`" in read["next"]
    review.person.propose(values={"width": 30})
    assert review.person.propose(values={}) == {}
    with refused("NOTHING_TO_SEND"):
        review.person.submit()
    review.person.propose(values={"label": "b"})
    review.agent.finish()
    assert review.agent.read()["submission"]["parameters"][0]["value"] == "b"


def test_a_proposal_keeps_to_what_the_customizer_offers(review):
    publish(review, "a")
    for values, saying in [
        ({"depth": 1}, "width, screw"),
        ({"width": 51}, "from 1 to 50"),
        ({"width": "1; cube(9)"}, "a number"),
        ({"width": True}, "a number"),
        ({"screw": "../x"}, "one of M3, M4"),
        ({"label": "longer"}, "at most 4"),
        ({"size": [1, "x"]}, "a vector like"),
        ({"size": {"a": 1}}, "must be a number"),
    ]:
        with refused("INVALID_INPUT", saying=saying):
            review.person.propose(values=values)
    with refused("FORBIDDEN"):
        review.agent.propose(values={"width": 2})


def test_guests_see_source_errors_and_values_only_if_the_project_allows_it(review, server):
    save(review, "a")
    review.person.propose(values={"width": 20})
    review.person.submit()
    review.agent.report_build(status="failed", error=FAULT)
    guest, project = review.guest(), {"project": review.project}
    with refused("FORBIDDEN"):
        guest.source(**project)
    with refused("FORBIDDEN"):
        guest.propose(**project, values={"unknown": 1})
    assert guest.build_status(**project)["watcher"]["status"] == "failed"
    seen = str([guest.build_status(**project), guest.read(**project), guest.submissions(**project)])
    assert "secret" not in seen
    assert "width" not in seen
    server.rest("keeper", "--admin").edit_project(**project, guests_see_source=True)
    assert guest.source(**project)["listing"]["text"] == "a"
    assert guest.build_status(**project)["watcher"]["error"]["message"] == "secret"
    assert guest.read(**project)["submission"]["parameters"]


def test_saves_leave_the_strip_unless_someone_used_them(review):
    assert [save(review, text).get("parent") for text in "abc"] == [None, "v1", "v1"]
    assert strip(review) == ["v1", "v3"]
    review.pin()
    assert [save(review, text)["parent"] for text in "de"] == ["v3", "v3"]
    review.person.approve(version="v5")
    save(review, "f")
    save(review, "g")
    assert strip(review) == ["v1", "v3", "v5", "v7"]
    assert save(review, "e")["name"] == "v5"
    assert strip(review) == ["v1", "v3", "v5"]
    review.pin(version="v2")
    publish(review, "branch", parent="v4")
    assert strip(review) == ["v1", "v2", "v3", "v4", "v5", "v8"]
    assert review.agent.source(version="v6")["listing"]["text"] == "f"
    assert review.agent.retain(keep=2)["shown"] == ["v2", "v3", "v5", "v8"]


def test_opening_what_watch_has_published_keeps_it_with_the_summary(review):
    save(review, "a")
    save(review, "b")
    assert publish(review, "b", summary="Wider")["version"]["summary"] == "Wider"
    assert save(review, "c")["parent"] == "v2"


def test_a_preview_is_in_the_strip_only_once_it_is_marked(review):
    save(review, "a")
    assert review.person.propose(values={"width": 20})["proposal"]["status"] == "building"
    waiting = review.agent.await_proposal(timeout=0)["proposal"]
    assert review.publish(box(20), preview=waiting["id"], build=BUILD)["active"] == "v1"
    assert review.person.build_status()["proposal"]["preview"] == "preview-1"
    assert review.agent.await_proposal(timeout=0) == {}
    assert save(review, "b")["name"] == "v2"
    assert strip(review) == ["v1", "v2"]
    review.pin(version="preview-1")
    assert review.person.submit(version="preview-1")["submission"]["parameters"][0]["value"] == 20
    assert review.agent.read()["notices"][0]["code"] == "SENT_FROM_PREVIEW"
    assert strip(review) == ["v1", "preview-1", "v2"]


@pytest.mark.parametrize(
    ("code", "width", "unrequested"),
    [
        ("width = 20; // wide\ncube(width);", 20, False),
        ("width = 21; // wide\ncube(width);", 21, True),
        ("width = 20; // wide\ncube(width + 1);", 20, True),
    ],
)
def test_a_change_is_requested_when_it_comes_from_proposed_values_alone(review, code, width, unrequested):
    publish(review, "width = 10; // wide\ncube(width);")
    review.person.propose(values={"width": 20})
    review.person.submit()
    build = BUILD | {"parameters": [PARAMETERS[0] | {"value": width}, *PARAMETERS[1:]]}
    publish(review, code, box(20), build=build)
    compared = review.agent.compare()
    assert compared["changes"]
    assert bool(compared["unrequested"]) == unrequested
