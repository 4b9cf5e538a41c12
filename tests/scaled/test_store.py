"""The store answers alike from a folder and from a bucket."""

import io
import os
import random
import threading
import time
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from meshcue.contract.errors import Code, MeshCueError
from models3d import integrity, store
from models3d.stores import bucket


@pytest.fixture(params=["folder", "bucket"])
def home(request, tmp_path, monkeypatch):
    settings = request.getfixturevalue("s3").new_settings() if request.param == "bucket" else {}
    for name, value in (settings | {"MESHCUE_HOME": str(tmp_path / "first"), "MESHCUE_S3_CACHE_MIB": "1"}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "meshcue.settings")
    return tmp_path / "first"


def put(key, data):
    with store.writing(key) as file:
        file.write(data)


def test_files_are_listed_opened_and_deleted(home):
    put("layers/a", b"one")
    put("comparisons/map/b", b"three")
    store.mark_installation("ours")
    assert sorted((file.key, file.bytes) for file in store.listing()) == [("comparisons/map/b", 5), ("layers/a", 3)]
    (listed,) = store.listing("layers")
    assert abs(listed.modified - time.time()) < 60
    assert store.open_stored("layers/a").read() == b"one"
    store.delete("layers/a")
    assert (store.exists("layers/a"), store.touch("layers/a"), store.path("layers/a").exists()) == (False,) * 3
    with pytest.raises(FileNotFoundError):
        store.open_stored("layers/a")
    assert store.installation() == "ours"


def test_a_write_that_fails_stores_nothing(home):
    with pytest.raises(ZeroDivisionError), store.writing("layers/a") as file:
        file.write(b"half" * (1 // 0))
    assert not list(store.listing())


def test_touching_renews_a_files_time(home, monkeypatch):
    monkeypatch.setattr(bucket, "_TOUCH_SECONDS", 0)
    put("layers/a", b"one")
    written = store.find("layers/a").modified
    time.sleep(1.1)
    assert store.touch("layers/a")
    assert store.find("layers/a").modified > written
    assert store.open_stored("layers/a").read() == b"one"


@pytest.mark.parametrize("home", ["bucket"], indirect=True)
def test_the_cache_is_bounded_and_refills(home):
    data = random.Random(1).randbytes(20 << 20)
    key = store.source_key(store.put_source(io.BytesIO(data)).sha256)
    os.utime(home / "cache" / key, (0, 0))
    put("layers/a", bytes(200_000))
    assert not (home / "cache" / key).exists()
    assert store.path(key).read_bytes() == data


class BreakingOff(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Length", "1000")
        self.end_headers()
        self.wfile.write(b"the beginning")


@pytest.mark.parametrize("home", ["bucket"], indirect=True)
def test_a_bucket_that_fails_in_the_middle_of_a_file_is_an_outage(home, monkeypatch):
    with HTTPServer(("127.0.0.1", 0), BreakingOff) as failing:
        monkeypatch.setenv("MESHCUE_S3_ENDPOINT", f"http://127.0.0.1:{failing.server_port}")
        threading.Thread(target=failing.handle_request, daemon=True).start()
        with pytest.raises(MeshCueError) as caught:
            integrity.fault_of(store.source_key("0" * 64))
    assert caught.value.code == Code.SERVER_UNAVAILABLE
