from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import pytest
from websockets.exceptions import ConnectionClosed

from meshcue.client.printing import Printer
from meshcue.commands import stop
from tests.conftest import Review
from tests.servers import eventually
from tests.stl_builder import box


def frozen_import(server, review, threads):
    """A publish that cannot end until the workers, which this gives too, are resumed."""
    workers = psutil.Process(server.process.pid).children()
    for worker in workers:
        worker.suspend()
    publishing = threads.submit(review.publish, box(20))
    eventually(lambda: server.sql("SELECT id FROM models3d_job WHERE status = 'running'"))
    return publishing, workers


def test_a_stop_sends_waits_and_pages_away_and_lets_an_import_finish(own_server):
    server = own_server(MESHCUE_DRAIN_SECONDS="60")
    review = Review("box", server.local, None, None)
    review.publish()
    with ThreadPoolExecutor() as threads, review.guest().socket("box") as page:
        waiting = threads.submit(review.agent.wait)
        eventually(lambda: (status := review.agent.status())["notifier"]["listening"] and status["present"])
        publishing, workers = frozen_import(server, review, threads)
        server.process.terminate()
        assert waiting.result(20) == {"submission": None, "next": "The server is stopping. Call `wait` again."}
        with pytest.raises(ConnectionClosed) as closed:
            list(page)
        assert closed.value.rcvd.code == 4503
        with pytest.raises(ConnectionRefusedError):
            review.agent.status()
        for worker in workers:
            worker.resume()
        assert publishing.result(30)["version"]["name"] == "v2"
    assert server.process.wait(20) == 0
    assert not server.sql("SELECT id FROM reviews_presence")


def test_a_job_that_outlasts_the_limit_fails_and_the_server_ends(own_server):
    server = own_server(MESHCUE_DRAIN_SECONDS="1")
    review = Review("box", server.local, None, None)
    review.publish()
    with ThreadPoolExecutor() as threads:
        _, workers = frozen_import(server, review, threads)
        server.process.terminate()
        eventually(lambda: server.sql("SELECT id FROM models3d_job WHERE status = 'failed'"))
        for worker in workers:
            with suppress(psutil.NoSuchProcess):
                if "resource_tracker" in str(worker.cmdline()):
                    worker.resume()
        assert server.process.wait(30) == 0
    assert server.sql("SELECT name FROM reviews_version") == [("v1",)]


def test_the_stop_command_waits_for_as_long_as_that_server_may_drain(own_server, monkeypatch):
    server, allowed, is_free = own_server(MESHCUE_DRAIN_SECONDS="60"), [], stop.is_free
    monkeypatch.setattr(stop, "is_free", lambda home, seconds: allowed.append(seconds) or is_free(home, seconds))
    stop.run(stop.parser().parse_args(["--home", str(server.home)]), Printer(as_json=True))
    assert max(allowed) > 60
    assert server.process.wait(20) == 0
