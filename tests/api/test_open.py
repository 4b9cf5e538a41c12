from concurrent.futures import ThreadPoolExecutor

import pytest
from pytest import approx

from tests.servers import Browser, eventually, refused
from tests.stl_builder import box


def names(review):
    return [version["name"] for version in review.agent.status()["versions"]]


def codes(answer):
    return [notice["code"] for notice in answer["notices"]]


def test_a_file_becomes_a_measured_version(review):
    answer = review.publish(box((10, 20, 30), (1, 2, 3)), summary="First try")
    assert (answer["project"], answer["reused"], answer["active"]) == (review.project, False, "v1")
    model = answer["version"]["model"]
    assert model["bounds"] == [[1, 2, 3], [11, 22, 33]]
    assert model["area"] == approx(2_200)
    assert (model["format"], model["units"], model["up"]) == ("stl", "unspecified", "z")
    assert (model["triangles"], model["part_count"], model["bytes"]) == (12, 1, 684)


def test_the_same_content_as_the_parent_reuses_it_whatever_the_file_is_called(review):
    review.publish()
    answer = review.publish(file_name="renamed.STL")
    assert (answer["reused"], answer["version"]["name"], codes(answer)) == (True, "v1", ["VERSION_REUSED"])
    assert names(review) == ["v1"]


def test_going_back_is_a_new_version_that_shares_the_artifact(review):
    for size in (10, 11, 10):
        answer = review.publish(box(size))
    assert (answer["reused"], answer["version"]["name"], answer["version"]["parent"]) == (False, "v3", "v2")
    assert review.agent.scene(version="v1")["files"] == review.agent.scene(version="v3")["files"]


def test_a_trial_version_is_not_shown_until_it_is_activated(review):
    review.publish()
    assert review.publish(box(11), activate=False)["active"] == "v1"
    assert review.publish(box(12), activate=False)["version"]["parent"] == "v1"
    review.agent.activate(version="v2")
    assert review.agent.status()["active"] == "v2"


def test_a_version_can_be_named_once(review):
    review.publish(name="v2")
    assert review.publish(box(11))["version"]["name"] == "v3"
    with refused("CONFLICT", 409):
        review.publish(box(12), name="v2")
    with refused("NOT_FOUND", 404, "v3, v2"):
        review.publish(box(12), parent="v9")


def test_without_a_file_it_reopens(review):
    with refused("NOT_FOUND", 404):
        review.agent.open()
    review.publish()
    assert review.agent.open()["version"]["name"] == "v1"


@pytest.mark.parametrize("typed", ["Phone stand/左 50%", "a?b#c", "x%2Fy"])
def test_a_project_is_found_as_typed_and_by_its_slug(agent, typed):
    answer = agent.open(project=typed, file=agent.upload(box(), "box.stl"))
    assert agent.status(project=answer["project"])["title"] == typed
    assert agent.status(project=typed.upper())["project"] == answer["project"]


@pytest.mark.parametrize(
    ("data", "file_name", "code"),
    [
        (b"", "empty.stl", "MODEL_EMPTY"),
        (box()[:300], "cut.stl", "MODEL_FORMAT"),
        (b"<!DOCTYPE html><html></html>", "page.glb", "MODEL_FORMAT"),
        (b"ISO-10303-21;\nHEADER;\n", "cut.step", "MODEL_FORMAT"),
        (b"shopping list\n", "notes.txt", "MODEL_FORMAT"),
    ],
)
def test_a_bad_file_is_named_and_leaves_nothing(review, agent, data, file_name, code):
    upload = agent.upload(data, file_name)
    with refused(code, 422, file_name):
        review.agent.open(file=[upload])
    with refused("NOT_FOUND"):
        review.agent.status()
    checked = agent.precheck(file=[upload])
    assert (checked["verdict"], checked["error"]["code"]) == ("reject", code)
    assert checked["remediation"]["next"]


def test_the_server_opens_no_path_and_no_other_callers_upload(review, person, tmp_path):
    (tmp_path / "secret.stl").write_bytes(box())
    for file in (str(tmp_path / "secret.stl"), person.upload(box(), "theirs.stl")):
        with refused("INVALID_INPUT", 422):
            review.agent.open(file=[file])


def test_publishes_at_the_same_instant_each_get_a_version(review):
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda size: review.publish(box(size)), range(20, 24)))
    assert names(review) == ["v1", "v2", "v3", "v4"]


def test_it_can_answer_with_a_job_that_only_its_caller_sees(agent, person, project):
    hurried = agent.having({"Prefer": "respond-async"})
    job = hurried.open(project=project, file=[agent.upload(box(31.5), "box.stl")])["job"]
    done = agent.job(job=job["id"], timeout=30)["job"]
    assert (done["status"], done["answer"]["version"]["name"]) == ("done", "v1")
    assert agent.cancel(job=job["id"])["job"]["status"] == "done"
    with refused("NOT_FOUND"):
        person.job(job=job["id"])


def test_retain_hides_versions_but_not_those_in_use(review):
    for size in range(10, 16):
        review.publish(box(size))
    review.pin(version="v1")
    review.agent.activate(version="v2")
    with review.guest().socket(review.project) as page:
        page.send('{"version": "v3", "loaded": true}')
        eventually(lambda: [one.get("version") for one in review.agent.status()["present"]] == ["v3"])
        assert review.agent.retain(keep=1) == {"shown": ["v1", "v2", "v3", "v6"], "hidden_versions": 2}
    assert review.agent.describe(version="v4")["model"]["bounds"][1] == [13, 13, 13]
    review.agent.retain(keep=0)
    assert len(names(review)) == 6


def test_only_the_local_token_gets_a_link_that_signs_in(server, agent, project):
    upload = server.local.upload(box(), "box.stl")
    url = server.local.open(project=project, file=[upload])["url"]
    assert agent.open(project=project, resume=True)["url"] == f"{server.url}/p/{project}"
    for elsewhere in ({"Host": f"review.test:{server.port}"}, {"X-Forwarded-For": "192.0.2.7"}):
        assert Browser(server).join(url, headers=elsewhere).status == 403
    browser = Browser(server)
    assert b'value=""' not in browser.raw("GET", url).body
    assert browser.join(url, "Owner").headers["Location"] == f"/p/{project}"
    assert browser.raw("GET", url).headers["Location"] == f"/p/{project}"
    assert Browser(server).join(url).status != 302
    assert browser.raw("GET", "/admin/reviews/project/").status == 200
