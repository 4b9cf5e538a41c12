"""On a small tmpfs of the test's own."""

import errno
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from benchmarks.meshes import lumpy_torus
from meshcue.contract.errors import Code
from tests.conftest import Review
from tests.faults.audit import audit
from tests.faults.spools import spools_of
from tests.faults.workload import Workload
from tests.servers import Server, eventually, next_event, refused
from tests.stl_builder import box, stl

MIB = 1 << 20


@pytest.fixture
def disk():
    # Not under pytest's folder, which the user `postgres` could not enter.
    with tempfile.TemporaryDirectory(prefix="meshcue-") as folder:
        if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder], check=False).returncode:
            pytest.skip("this user may not mount a tmpfs")
        try:
            yield Path(folder)
        finally:
            subprocess.run(["umount", "--lazy", folder], check=True)


@pytest.fixture
def server(disk):
    running = Server(disk / "home", DATABASE_URL="", MESHCUE_LEASE_SECONDS="3").start()
    yield running
    if not running.process.stdout.closed:
        running.kill()


@contextmanager
def filled(disk, but=0):
    """Leaves `but` bytes free."""
    assert disk.is_mount()
    with tempfile.TemporaryFile(dir=disk, buffering=0) as filler:
        with pytest.raises(OSError, check=lambda error: error.errno == errno.ENOSPC):  # noqa: PT012
            for _ in range(65):
                filler.write(bytes(MIB))
        filler.truncate(filler.tell() - but)
        yield


def await_spools(server):
    """A body can outlast its answer, and would make room on a disk that was filled meanwhile."""
    eventually(lambda: not spools_of(server))


def test_writes_are_refused_whole_and_go_on_when_there_is_room(server, disk, tmp_path):
    with Workload(server, tmp_path, tolerated=[Code.STORAGE_FULL]) as workload:
        workload.await_progress()
        with filled(disk):
            eventually(lambda: workload.refusals[Code.STORAGE_FULL] > 20, 60)
        workload.await_progress()
        assert audit(workload) == []


def test_reads_waits_and_sockets_work_meanwhile(server, disk):
    review = Review("box", server.local, server.rest("Workshop", "--reviewer"), None)
    review.publish()
    review.send()
    review.agent.read()
    guest = review.guest()
    # A token's and a session's last use are then due to be written, and the database's log has no room to reuse.
    server.sql("UPDATE reviews_token SET last_used = NULL")
    assert server.sql("PRAGMA wal_checkpoint(TRUNCATE)") == [(0, 0, 0)]
    with filled(disk):
        with refused("STORAGE_FULL", 507, "disk is full"):
            review.pin()
        assert guest.raw("GET", "/p/box").status == 200
        assert guest.status(project="box")["active"] == "v1"
        assert [mark["label"] for mark in review.agent.marks()["marks"]] == ["A"]
        assert review.agent.read(picture=False)["submission"]["id"] == 1
        assert review.agent.wait(timeout=0.3)["submission"] is None
        assert guest.raw("GET", review.agent.scene()["files"][0]["url"]).status == 200
        assert review.agent.query(point=(5, 5, 11))["hits"][0]["point"] == [5, 5, 10]
        with guest.socket("box", "?after=0") as socket:
            assert next_event(socket)["kind"] == "published"
    assert review.pin()["label"] == "B"


def test_an_upload_is_refused_wherever_the_room_ends(server, disk):
    # A body is spooled and then stored, so each of these runs out at another step.
    for free in (0, 4 * MIB, 12 * MIB):
        with filled(disk, but=free), refused("STORAGE_FULL", 507):
            server.local.upload(bytes(8 * MIB), "large.stl")
        await_spools(server)
    with filled(disk), refused("STORAGE_FULL", 507):
        server.local.upload(box(), "small.stl")
    assert not server.sql("SELECT 1 FROM models3d_upload")
    assert server.local.upload(bytes(8 * MIB), "large.stl")


def test_an_import_without_room_leaves_nothing_and_does_not_blame_the_model(server, disk):
    vertices, triangles = lumpy_torus(100_000)
    upload = server.local.upload(stl(vertices[triangles]), "ring.stl")
    await_spools(server)
    with filled(disk, but=MIB), refused("STORAGE_FULL", 507):
        server.local.open(project="ring", file=[upload])
    assert not any((server.home / "scratch").iterdir())
    assert not server.sql("SELECT 1 FROM models3d_artifact")
    assert server.local.open(project="ring", file=[upload])["active"] == "v1"


def test_a_server_that_has_no_room_to_start_says_so(server, disk):
    server.kill()
    with filled(disk):
        assert server.cli("serve", "--port", 0, status=1)["error"]["code"] == "STORAGE_FULL"
    assert server.start().local.projects()["projects"] == []


def test_a_full_postgres_is_told_from_an_absent_one(disk, postgres, own_server):
    (tables := disk / "tables").mkdir()
    shutil.chown(tables, postgres.user)
    postgres.sql(f"CREATE TABLESPACE small LOCATION '{tables}'")
    postgres.sql("CREATE DATABASE cramped TABLESPACE small")
    try:
        server = own_server(DATABASE_URL=postgres.url("cramped"))
        review = Review("box", server.local, server.rest("Workshop", "--reviewer"), None)
        review.publish()
        with filled(disk):
            with refused("STORAGE_FULL", 507):
                review.pin()
            assert review.agent.status()["active"] == "v1"
        assert review.pin()["label"] == "A"
    finally:
        postgres.sql("DROP DATABASE cramped WITH (FORCE)")
        postgres.sql("DROP TABLESPACE small")
