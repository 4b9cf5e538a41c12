import json
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from multiprocessing.connection import Connection

import psutil
import pytest

from meshcue.contract.errors import Code, MeshCueError
from models3d.workers.pool import Pool
from tests.servers import eventually, has_ended, refused
from tests.stl_builder import box
from tests.worker_tasks import hang_holding_the_gil, hoard, keep_in_memory


@pytest.fixture
def pool(request):
    made = Pool(2, seconds=getattr(request, "param", 60), memory=200 << 20)
    yield made
    made.stop()


@pytest.mark.parametrize(
    ("pool", "task", "code", "saying"),
    [
        (60, os.abort, Code.WORKER_FAILED, "crashed"),
        (2, hang_holding_the_gil, Code.MODEL_LIMIT, "longer than 2 s"),
        (60, hoard, Code.MODEL_LIMIT, "200 MiB"),
    ],
    indirect=["pool"],
)
def test_a_worker_that_fails_is_replaced(pool, task, code, saying):
    first = psutil.Process(pool.run(os.getpid))
    with pytest.raises(MeshCueError, match=saying) as caught:
        pool.run(task)
    assert caught.value.code == code
    assert pool.run(os.getpid) != first.pid
    assert has_ended(first)


def test_an_idle_workers_death_fails_nothing(pool):
    first = psutil.Process(pool.run(os.getpid))
    first.kill()
    eventually(lambda: has_ended(first))
    assert pool.run(partial(abs, -3)) == 3


def test_a_task_goes_to_the_worker_that_has_its_model(pool):
    with ThreadPoolExecutor() as threads:
        list(threads.map(lambda model: pool.run(partial(time.sleep, 0.3), about=model), "ab"))
    first, second, again = (pool.run(os.getpid, about=model) for model in "aba")
    assert first == again != second


def test_a_task_waits_for_the_worker_that_is_loading_its_model(pool):
    first = pool.run(os.getpid)
    with ThreadPoolExecutor() as threads:
        threads.submit(pool.warm_up, partial(time.sleep, 0.5), "a")
        eventually(lambda: pool.busy)
        assert pool.run(os.getpid, about="a") == first


def test_stopping_ends_the_tasks_under_way():
    pool = Pool(1, seconds=600, memory=1 << 30)
    pool.run(os.getpid)
    with ThreadPoolExecutor() as threads:
        tasks = [threads.submit(pool.run, hang_holding_the_gil) for _ in range(2)]
        eventually(lambda: pool.busy)
        pool.stop()
        assert all(isinstance(task.exception(timeout=10), MeshCueError) for task in tasks)


def test_a_worker_that_two_threads_stop_has_each_pipe_closed_once(pool, monkeypatch):
    pool.run(os.getpid)
    close, closed = Connection._close, []

    def close_slowly(connection):
        closed.append(connection.fileno())
        time.sleep(0.05)
        close(connection)

    monkeypatch.setattr(Connection, "_close", close_slowly)
    with ThreadPoolExecutor() as threads:
        for stopping in [threads.submit(pool.stop) for _ in range(2)]:
            stopping.result(30)
    assert len(closed) == len(set(closed)) > 0


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a stuck orphan ends at its time limit")
def test_a_stuck_worker_dies_with_its_server():
    script = (
        "import os; from models3d.workers.pool import Pool; from tests.worker_tasks import hang_holding_the_gil\n"
        "pool = Pool(1, 60, 1 << 30); print(pool.run(os.getpid), flush=True); pool.run(hang_holding_the_gil)"
    )
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE) as parent:
        worker = psutil.Process(int(parent.stdout.readline()))
        eventually(lambda: worker.status() == psutil.STATUS_RUNNING)
        parent.kill()
    eventually(lambda: has_ended(worker), seconds=5)


@pytest.fixture
def stuck_import(own_server):
    """A server, its frozen import worker, and the job that waits for that worker."""
    server = own_server(MESHCUE_LEASE_SECONDS="3", MESHCUE_WORKER_PROCESSES="1")
    server.local.precheck(file=[server.local.upload(box(1), "box.stl")])
    (worker,) = [
        child for child in psutil.Process(server.process.pid).children() if "spawn_main" in str(child.cmdline())
    ]
    worker.send_signal(signal.SIGSTOP)
    hurried = server.local.having({"Prefer": "respond-async"})
    job = hurried.open(project="stuck", file=[server.local.upload(box(2), "box.stl")])["job"]
    assert server.local.job(job=job["id"], timeout=0.3)["job"]["status"] == "running"
    return server, worker, job["id"]


@pytest.mark.parametrize("ending", ["WORKER_FAILED", "CANCELLED", "SERVER_UNAVAILABLE"])
def test_an_import_that_ends_badly_fails_that_job_alone(stuck_import, ending):
    server, worker, job = stuck_import
    if ending == "WORKER_FAILED":
        worker.kill()
    elif ending == "CANCELLED":
        server.local.cancel(job=job)
    else:
        server.kill()
        server.start()
    assert server.local.job(job=job, timeout=20)["job"]["error"]["code"] == ending
    eventually(lambda: has_ended(worker))
    with refused("NOT_FOUND"):
        server.local.status(project="stuck")
    assert server.local.open(project="stuck", file=[server.local.upload(box(2), "box.stl")])["active"] == "v1"


def test_a_call_that_is_cut_off_by_stop_does_not_start_the_server_again(stuck_import):
    server, _, job = stuck_import
    model = server.home.parent / "box.stl"
    model.write_bytes(box(2))
    with server.spawn("open", "--project", "stuck", model) as publishing:
        eventually(lambda: server.sql("select 1 from models3d_job where status = 'running' and id != %s", job))
        assert server.cli("stop")["stopped"]
        answer = json.loads(publishing.communicate(timeout=60)[0])
    assert not server.cli("stop")["stopped"]
    assert answer["error"]["code"] == "SERVER_UNAVAILABLE"


def test_a_task_takes_a_worker_that_comes_free_before_a_new_one_has_started(tmp_path, monkeypatch):
    begun = tmp_path / "begun"
    (tmp_path / "slow_to_load.py").write_text("import time; time.sleep(60)")
    monkeypatch.syspath_prepend(tmp_path)
    pool = Pool(2, seconds=60, memory=1 << 30)
    try:
        first = pool.run(os.getpid)
        pool.start_one(("slow_to_load",))
        with ThreadPoolExecutor() as threads:
            threads.submit(pool.run, partial(time.sleep, 0.5), check=begun.touch)
            eventually(begun.exists)
            assert pool.run(os.getpid) == first
    finally:
        pool.stop()


def test_a_pool_that_yields_runs_below_the_server():
    pool = Pool(1, seconds=60, memory=1 << 30, yields=True)
    try:
        assert pool.run(partial(os.nice, 0)) > os.nice(0)
    finally:
        pool.stop()


def test_a_task_is_not_refused_for_the_memory_that_earlier_ones_left_behind():
    pool = Pool(1, seconds=60, memory=200 << 20)
    try:
        first, second = (pool.run(partial(keep_in_memory, 120 << 20)) for _ in range(2))
    finally:
        pool.stop()
    assert first != second
