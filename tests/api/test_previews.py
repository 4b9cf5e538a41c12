"""A preview shows what someone is trying out, so it is theirs alone until they send it."""

import json

import pytest

from tests.api.test_source import BUILD, save
from tests.history.conftest import fetch
from tests.servers import eventually, refused
from tests.stl_builder import box


def try_out(review, person, width=20):
    proposal = person.propose(project=review.project, version="v1", values={"width": width})["proposal"]["id"]
    return review.publish(box(width), preview=proposal, build=BUILD)["version"]["name"]


@pytest.fixture
def trial(review):
    save(review, "a")
    return try_out(review, review.person.rest)


def names(caller):
    return [version["name"] for version in caller.status()["versions"]]


def test_to_others_it_looks_like_a_missing_version(review, trial):
    review.pin(version=trial)
    assert names(review.person) == ["v1", trial]
    for other in (review.teammate, review.agent):
        assert names(other) == ["v1"]
        for name in ("scene", "describe", "render", "export", "original", "source", "marks", "report", "activate"):
            with refused("NOT_FOUND", saying=f"has no version {trial}. Use one of: v1."):
                getattr(other, name)(version=trial)
        with refused("NOT_FOUND"):
            other.compare(against=trial)
        with refused("NOT_FOUND"):
            other.rest.batch(calls=[{"operation": "describe", "input": {"project": review.project, "version": trial}}])
    with refused("NOT_FOUND"):
        review.publish(box(30), parent=trial)


def test_its_files_are_its_authors_alone(review, trial):
    model = review.person.scene(version=trial)["files"][0]["url"]
    for path in (model, f"/api/v1/projects/{review.project}/thumbnail?version={trial}"):
        assert [who.rest.raw("GET", path).status for who in (review.person, review.teammate)] == [200, 404]


def test_a_marked_one_is_in_no_report_or_archive(server, review, trial):
    review.pin(version=trial)
    report = json.loads(fetch(review.teammate.rest, review.teammate.report(format="json")))
    assert [version["name"] for version in report["versions"]] == ["v1"]
    assert server.rest("keeper", "--admin").export_project(project=review.project)["version_count"] == 1


def test_sent_values_show_their_own_preview_and_no_earlier_one(review, trial):
    later = try_out(review, review.person.rest, 30)
    review.person.submit(version="v1")
    assert review.teammate.describe(version=later)["model"]["bounds"][1][0] == 30
    assert review.person.describe(version=trial)["model"]["bounds"][1][0] == 20
    with refused("NOT_FOUND"):
        review.teammate.describe(version=trial)


def test_one_that_was_shown_to_all_stays_so(review, trial):
    review.person.activate(version=trial)
    review.agent.activate(version="v1")
    assert review.teammate.scene(version=trial)["version"]["preview"]


def test_its_author_is_seen_on_the_version_that_it_is_a_preview_of(review, trial):
    with review.guest().socket(review.project) as page:
        page.send(json.dumps({"version": trial}))
        assert eventually(
            lambda: [each["version"] for each in review.agent.status()["present"] if "version" in each]
        ) == ["v1"]


def test_unsent_values_go_to_the_watcher_alone(review):
    save(review, "a")
    review.person.propose(values={"width": 20})
    assert review.teammate.await_proposal(timeout=0) == {}
    assert review.agent.await_proposal(timeout=0)["proposal"]["values"] == {"width": 20}


@pytest.mark.parametrize("compiles", [True, False])
def test_what_was_built_after_a_newer_save_is_no_preview_of_the_version_before(review, compiles):
    save(review, "a")
    proposal = review.person.propose(values={"width": 20})["proposal"]["id"]
    error = {"code": "COMPILE_FAILED", "message": "Broken.", "next": "Mend it."}
    if compiles:
        save(review, "b")
    else:
        review.agent.report_build(status="failed", error=error)
    assert review.agent.await_proposal(timeout=0) == {}
    with refused("NOT_FOUND", saying="have changed since"):
        review.publish(box(20), preview=proposal, build=BUILD)
    with refused("NOT_FOUND", saying="have changed since"):
        review.agent.report_build(status="idle", proposal=proposal, error=error)
    assert review.person.build_status(version="v1")["proposal"]["status"] == "no_watcher"
