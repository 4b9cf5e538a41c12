"""Postgres, Redis and workers fail under the workload. `tests/scaled` has each fault's exact answer."""

import os
import time
from contextlib import suppress
from functools import partial

import psutil
import pytest

from benchmarks.meshes import lumpy_torus
from meshcue.contract.errors import Code, MeshCueError
from models3d.workers import pool
from tests.faults.audit import audit
from tests.faults.workload import Workload
from tests.scaled.teams import Worker, at_once, begin_publishing, publish
from tests.servers import eventually, has_ended, refused
from tests.stl_builder import box, stl

SHORT_LEASE = {"MESHCUE_LEASE_SECONDS": "3"}


def geometry_processes(parent_id):
    children = psutil.Process(parent_id).children()
    return [child for child in children if "spawn_main" in _command_of(child)]


def _command_of(process):
    """Empty once it has ended."""
    with suppress(psutil.NoSuchProcess):
        return str(process.cmdline())
    return ""


def kill_geometry_processes(server):
    for process in geometry_processes(server.process.pid):
        with suppress(psutil.NoSuchProcess):
            process.kill()


@pytest.fixture(params=["embedded", "celery"])
def start(request, own_server):
    """Gives the web process, and the one whose children do the geometry."""

    def start_with(**settings):
        if request.param == "embedded":
            return [own_server(**SHORT_LEASE, **settings)] * 2
        team = request.getfixturevalue("team")
        team.settings |= SHORT_LEASE | settings
        return at_once(team.web, team.worker)

    return start_with


def test_no_caller_notices_a_crash_of_postgres_or_redis(team, postgres, redis, tmp_path):
    team.settings |= SHORT_LEASE
    server, _ = at_once(team.web, team.worker)
    with Workload(server, tmp_path) as workload:
        workload.await_progress()
        # Past a call's patience.
        with postgres.crashed():
            time.sleep(6)
        workload.await_progress()
        with redis.stopped():
            time.sleep(1)
        workload.await_progress()
        assert audit(workload) == []


def test_a_killed_worker_fails_only_its_own_calls(start, tmp_path):
    server, host = start()
    with Workload(server, tmp_path, tolerated=[Code.WORKER_FAILED]) as workload:
        workload.await_progress()
        for operation in ("open", "validate"):
            running = "SELECT 1 FROM models3d_job WHERE status = 'running' AND operation = %s"
            eventually(partial(server.sql, running, operation), 60)
            if isinstance(host, Worker):
                host.kill()
                host.start()
            else:
                kill_geometry_processes(host)
            workload.await_progress("versions")
        assert audit(workload) == []


def test_an_import_that_runs_out_of_memory_leaves_no_version(start):
    server, _ = start(MESHCUE_WORKER_MIB="120")
    vertices, triangles = lumpy_torus(1_500_000)
    with refused("MODEL_LIMIT", saying="120 MiB"):
        publish(server.local, "large", stl(vertices[triangles]))
    assert not server.sql("SELECT 1 FROM models3d_artifact")
    assert publish(server.local, "large")["active"] == "v1"


def test_an_import_that_hangs_ends_at_its_time_limit(own_server):
    # The imports that must succeed have this limit too, and a low priority on a busy machine.
    server = own_server(MESHCUE_IMPORT_SECONDS="10", MESHCUE_WORKER_PROCESSES="1")
    server.local.precheck(file=[server.local.upload(box(), "box.stl")])
    (frozen,) = geometry_processes(server.process.pid)
    frozen.suspend()
    with refused("MODEL_LIMIT", saying="longer than 10 s"):
        publish(server.local, "hung", box(2))
    assert has_ended(frozen)
    assert publish(server.local, "hung", box(2))["active"] == "v1"


def test_carrying_is_done_again_when_its_worker_is_killed(own_server):
    server = own_server(**SHORT_LEASE)
    publish(server.local, "box")
    server.local.mark(project="box", point=(5, 5, 10))
    begin_publishing(server.local, "box", box(11))
    eventually(lambda: server.sql("SELECT 1 FROM models3d_job WHERE operation = 'marks'"))
    time.sleep(0.05)
    kill_geometry_processes(server)
    eventually(lambda: server.sql("SELECT 1 FROM models3d_job WHERE operation = 'marks' AND status = 'done'"), 60)
    assert len(server.sql("SELECT 1 FROM reviews_placement WHERE anchors IS NOT NULL")) == 1


def test_a_process_that_hangs_as_it_starts_is_replaced(monkeypatch, tmp_path):
    module = tmp_path / "loaded_at_start.py"
    module.write_text("import signal\nsignal.raise_signal(signal.SIGSTOP)\n")
    monkeypatch.syspath_prepend(tmp_path)
    workers = pool.Pool(1, seconds=60, memory=1 << 30, modules=(module.stem,))
    before = set(psutil.Process().children())
    with monkeypatch.context() as patch:
        patch.setattr(pool, "START_SECONDS", 1)
        workers.start_one()
    try:
        (frozen,) = eventually(lambda: set(geometry_processes(os.getpid())) - before)
        eventually(lambda: frozen.status() == psutil.STATUS_STOPPED, 60)
        module.write_text("")
        with pytest.raises(MeshCueError, match="did not start"):
            workers.run(os.getpid)
        assert has_ended(frozen)
        assert workers.run(partial(abs, -3)) == 3
    finally:
        workers.stop()
