"""A kill leaves the kernel's cache whole, so only the order of system calls shows what a power cut would leave."""

import hashlib
import re
import subprocess

import psutil
import pytest

from tests.scaled.teams import publish
from tests.servers import BIN, Server
from tests.services import program
from tests.stl_builder import box


class Traced(Server):
    def spawn(self, *words):
        calls = "trace=write,pwrite64,sendto,fsync,fdatasync,/^rename"
        # With --successful-only, each call is one line, written when it has returned.
        options = ["--seccomp-bpf", "--successful-only", "-f", "-y", "-s", "5000", "-e", calls]
        command = [program("strace"), *options, "-o", self.home / "trace", BIN / "meshcue", *map(str, words)]
        return subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, encoding="utf-8")


def test_a_file_is_synced_and_renamed_before_its_row_is_logged_and_that_before_the_answer(tmp_path):
    if subprocess.run([program("strace"), "-o", tmp_path / "trace", "true"], check=False).returncode:
        pytest.skip("this user may not trace a process")
    Server(tmp_path, DATABASE_URL="").cli("token", "--name", "migrates")
    server = Traced(tmp_path, DATABASE_URL="").start()
    try:
        publish(server.local, "traced")
        ((artifact,),) = server.sql("SELECT key FROM models3d_artifact")
    finally:
        psutil.Process(server.record()["pid"]).terminate()
        server.process.communicate(timeout=60)
    lines = (tmp_path / "trace").read_text().splitlines()

    def found(pattern):
        return [index for index, line in enumerate(lines) if re.search(pattern, line)]

    source, log = hashlib.sha256(box()).hexdigest(), r"\(\d+<[^>]*sqlite3-wal>"
    for folder, name in (("sources", source), ("artifacts", artifact), ("layers", artifact)):
        (renamed,) = found(rf"^\d+ +rename.*/files/{folder}/{name}")
        partial = re.search(r"scratch/\w+", lines[renamed])[0]
        written, synced = max(found(rf"write\(\d+<[^>]*{partial}>")), max(found(rf"sync\(\d+<[^>]*{partial}>"))
        listed = min(index for index in found(rf"fsync\(\d+<[^>]*/files/{folder}>") if index > renamed)
        assert written < synced < renamed < listed < min(found(f"pwrite64{log}.*{name}"))
    logged = min(found(f"pwrite64{log}.*published"))
    committed = min(index for index in found(f"sync{log}") if index > logged)
    assert committed < min(found(r"sendto\(.*page_open"))
