import signal
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.parse import urlsplit

import psutil

from tests.scaled.freezing import freeze_an_import
from tests.scaled.teams import at_once, begin_publishing, publish, through
from tests.servers import Browser, RefusedError, eventually, next_event, refused
from tests.stl_builder import box


def succeeds(call):
    def attempt():
        with suppress(RefusedError):
            return call()

    return eventually(attempt, seconds=40)


def test_a_postgres_restart_is_a_503_and_then_forgotten(stack, postgres, project):
    publish(stack.agent, project)
    guest = Browser(stack.first)
    guest.join(stack.agent.invite(project=project)["url"])
    with ThreadPoolExecutor() as threads:
        waiting = threads.submit(stack.agent.wait, project=project, timeout=40)
        eventually(lambda: stack.person.status(project=project)["notifier"]["listening"])
        with postgres.stopped():
            page = threads.submit(guest.raw, "GET", "/")
            with refused("SERVER_UNAVAILABLE", 503, "database"):
                stack.person.status(project=project)
            assert page.result().status == 503
        succeeds(lambda: stack.person.submit(project=project, note="Back"))
        assert waiting.result()["submission"]["id"] == 1
    assert publish(stack.agent, project, box(41))["active"] == "v2"


def test_pages_and_workers_catch_up_after_a_redis_restart(stack, redis, project):
    publish(stack.agent, project)
    guest = Browser(stack.first)
    guest.join(urlsplit(stack.agent.invite(project=project)["url"]).path)
    # A socket opens before the server has looked up the latest event, and could take the first submission for that.
    with guest.socket(project, f"?after={guest.status(project=project)['event']}") as socket:
        with redis.stopped():
            stack.person.submit(project=project, note="Sent while Redis was away")
            assert stack.agent.wait(project=project, timeout=5)["submission"]["id"] == 1
        assert next_event(socket)["kind"] == "submitted"
        assert succeeds(lambda: stack.person.mark(project=project, point=(5, 5, 10)))["mark"]["label"] == "A"
        stack.person.submit(project=project)
        assert next_event(socket)["kind"] == "submitted"


def test_geometry_without_redis_is_a_503(stack, redis, project):
    publish(stack.agent, project)
    with redis.stopped(), refused("SERVER_UNAVAILABLE", 503, "Redis"):
        stack.person.mark(project=project, point=(5, 5, 10))
    succeeds(lambda: publish(stack.agent, project, box(42)))


def test_an_upload_that_s3_did_not_take_is_not_acknowledged(stack, s3, project):
    with s3.stopped(), refused("SERVER_UNAVAILABLE", 503, "file store"):
        stack.agent.upload(box(43), f"{project}.stl")
    assert not stack.first.sql("SELECT 1 FROM models3d_upload WHERE name = %s", f"{project}.stl")
    assert publish(stack.agent, project, box(43))["active"] == "v1"


def test_a_dead_processs_job_ends_and_a_live_ones_does_not(team, postgres, redis):
    team.settings |= {"MESHCUE_WORKER_PROCESSES": "1", "MESHCUE_LEASE_SECONDS": "3"}
    doomed, survivor, worker = at_once(team.web, team.web, lambda: team.worker("--queue", "imports"))
    agent = survivor.rest("designer")
    frozen, alive = freeze_an_import(agent, worker, redis)
    lost = begin_publishing(through(doomed, agent), "lost", box(1))
    doomed.kill()
    with postgres.stopped():
        time.sleep(4)
    # After a long outage, the order has been sent again to a new process.
    with suppress(psutil.NoSuchProcess):
        frozen.send_signal(signal.SIGCONT)
    assert succeeds(lambda: agent.job(job=lost, timeout=30))["job"]["error"]["code"] == "SERVER_UNAVAILABLE"
    assert agent.job(job=alive, timeout=30)["job"]["status"] == "done"
