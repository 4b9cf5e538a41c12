import pickle
import time
from functools import partial
from pathlib import Path

import pytest

from tests.scaled.freezing import freeze_an_import
from tests.scaled.teams import at_once, begin_publishing, publish
from tests.servers import eventually, has_ended, refused
from tests.stl_builder import box


@pytest.fixture
def stuck(team, redis):
    """A web process, a worker, its one import process frozen, and the job that waits for that."""

    def start(**settings):
        team.settings |= {"MESHCUE_WORKER_PROCESSES": "1", "MESHCUE_LEASE_SECONDS": "3"} | settings
        server, worker = at_once(team.web, partial(team.worker, "--queue", "imports"))
        frozen, job = freeze_an_import(server.local, worker, redis)
        assert server.local.job(job=job, timeout=1.5)["job"]["status"] == "running"
        return server, worker, frozen, job

    return start


def ending_of(server, job):
    return server.local.job(job=job, timeout=40)["job"]["error"]["code"]


def test_a_stuck_import_delays_no_pick_outlives_its_lease_and_can_be_cancelled_elsewhere(team, stuck):
    server, _, frozen, job = stuck()
    other, _ = at_once(team.web, partial(team.worker, "--queue", "interactive"))
    assert server.local.mark(project="ready", point=(5, 5, 10))["mark"]["label"] == "A"
    assert server.local.job(job=job, timeout=5)["job"]["status"] == "running"
    type(server.local)(other, server.local.token).cancel(job=job)
    assert ending_of(server, job) == "CANCELLED"
    eventually(lambda: has_ended(frozen))
    assert publish(server.local, "stuck", box(2))["active"] == "v1"


def test_the_time_limit_holds(stuck):
    server, _, frozen, job = stuck(MESHCUE_IMPORT_SECONDS="20")
    assert ending_of(server, job) == "MODEL_LIMIT"
    eventually(lambda: has_ended(frozen))


def test_a_crash_fails_that_job_alone(stuck):
    server, _, frozen, job = stuck()
    frozen.kill()
    assert ending_of(server, job) == "WORKER_FAILED"
    assert publish(server.local, "stuck", box(2))["active"] == "v1"


def test_a_killed_worker_leaves_no_orphan_and_no_running_job(stuck):
    server, worker, _, job = stuck()
    descendants = worker.descendants()
    worker.kill()
    eventually(lambda: all(map(has_ended, descendants)))
    assert ending_of(server, job) == "WORKER_FAILED"
    assert "No worker" in worker.cli("worker", "--check", status=1)["error"]["message"]
    with refused("SERVER_UNAVAILABLE", 503, "meshcue worker"):
        publish(server.local, "stuck", box(2))


def test_an_import_survives_a_redis_restart(stuck, redis):
    server, _, _, job = stuck()
    with redis.stopped():
        pass
    assert server.local.job(job=job, timeout=40)["job"]["status"] == "done"


def test_a_worker_whose_every_task_ends_while_redis_is_away_takes_orders_again(stuck, redis):
    server, _, frozen, job = stuck()
    with redis.stopped():
        frozen.resume()
        # The task takes milliseconds, and without Redis nothing shows its end.
        time.sleep(2)
    assert server.local.job(job=job, timeout=40)["job"]["status"] == "done"


def test_a_stopped_worker_leaves_nothing_running(team):
    worker = team.worker()
    descendants = worker.descendants()
    assert worker.cli("worker", "--check") == {"queues": ["imports", "interactive"]}
    worker.process.terminate()
    assert worker.process.wait(60) == 0
    eventually(lambda: all(map(has_ended, descendants)))


class Touch:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


def test_an_unsigned_order_or_outcome_is_never_unpickled(team, redis, tmp_path):
    server, client = team.web(), redis.client()
    earlier = set(client.keys("*.order.*"))
    unsigned = bytes(32) + pickle.dumps(Touch(tmp_path / "unpickled"))
    job = begin_publishing(server.local, "signed", box())
    (order,) = eventually(lambda: set(client.keys("*.order.*")) - earlier)
    client.rpush(order.replace(b".order.", b".outcome."), unsigned)
    assert ending_of(server, job) == "WORKER_FAILED"
    client.set(order, unsigned, ex=60)
    team.worker("--queue", "imports")
    eventually(lambda: client.exists(order.replace(b".order.", b".taken.")))
    assert publish(server.local, "signed")["active"] == "v1"
    assert not (tmp_path / "unpickled").exists()
