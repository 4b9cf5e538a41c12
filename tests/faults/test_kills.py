import os
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect

from tests.browser.tab import HOST
from tests.conftest import Review
from tests.faults.killing import kill_and_find_orphans, run_kills
from tests.scaled.teams import begin_publishing
from tests.servers import eventually
from tests.stl_builder import box


@pytest.fixture(params=["sqlite", "postgres"])
def database(request):
    on_postgres = request.param == "postgres"
    return {"DATABASE_URL": request.getfixturevalue("postgres").new_database() if on_postgres else ""}


def review_at(server):
    return Review("box", server.local, server.rest("Workshop", "--reviewer"), None)


@contextmanager
def stalled(path):
    """Whoever opens the file waits, as on a disk that has hung."""
    content = path.read_bytes()
    path.unlink()
    os.mkfifo(path)
    yield
    path.unlink()
    path.write_bytes(content)


# Five starts of a server under the workload come near the usual limit on a busy machine.
@pytest.mark.timeout(900)
def test_nothing_acknowledged_is_lost_or_doubled_by_kills(tmp_path, database):
    assert run_kills(tmp_path, kills=4, seed=1, **database).faults == []


def test_marks_are_carried_and_the_gate_runs_after_a_kill_just_past_the_commit(own_server, database):
    # No lease runs out during this test: a server knows that its own data folder's last one is dead.
    server = own_server(MESHCUE_LEASE_SECONDS="3600", **database)
    review = review_at(server)
    review.publish()
    review.send()
    review.agent.gate(profile="print")
    # Carrying and the gate both read the first version's triangles, so neither can end before the kill.
    (triangles,) = server.home.glob("files/artifacts/*")
    with stalled(triangles):
        begin_publishing(server.local, "box", box(11))
        eventually(lambda: server.sql("SELECT 1 FROM reviews_version WHERE name = 'v2'"), 60)
        assert kill_and_find_orphans(server) == []
    unfinished = "SELECT operation FROM models3d_job WHERE status != 'done' ORDER BY operation"
    assert server.sql(unfinished) == [("marks",), ("validate",)]
    server.start(server.port)
    eventually(lambda: not server.sql(unfinished), 60)
    assert len(server.sql("SELECT 1 FROM reviews_placement")) == 1
    assert [moment["kind"] for moment in review.agent.timeline()["moments"]].count("checked") == 1


def test_a_page_catches_up_by_itself_and_delivers_what_was_written_meanwhile(own_server, open_tab):
    server = own_server(MESHCUE_ALLOWED_HOSTS=HOST)
    review = review_at(server)
    review.publish()
    tab = open_tab().join(review.agent.invite(name="Guest")["url"]).showing("v1")
    tab.tolerated += ["ERR_CONNECTION", "ERR_EMPTY_RESPONSE", "ERR_CONTENT_LENGTH_MISMATCH"]
    server.kill()
    tab.pin("while it was down")
    tab.send.click()
    expect(tab.text("Queued")).to_be_visible()
    # At another port, so that the page cannot hear of this as it happens.
    port = server.port
    server.start()
    review.person.submit(note="From someone else")
    server.kill()
    server.start(port)
    expect(tab.text("From someone else")).to_be_visible()
    eventually(lambda: len(review.agent.submissions()["submissions"]) == 2)
    assert [mark["note"] for mark in review.agent.marks()["marks"]] == ["while it was down"]
    review.publish(box(11))
    tab.showing("v2")
