import socket
import time
from itertools import chain, repeat
from pathlib import Path

import psutil
import pytest

from tests.stl_builder import box

MIB = 1 << 20
pytestmark = pytest.mark.skipif(not Path("/proc/self/status").exists(), reason="reads peak memory from /proc")


def peak(server):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def test_large_transfers_do_not_fill_the_web_process(own_server):
    server = own_server()
    rest = server.local
    rest.open(project="big", file=[rest.upload(box(), "box.stl")])
    before = peak(server)

    assert rest.upload(repeat(bytes(MIB), 300), "raw.stl")
    head, tail = b'--x\r\nContent-Disposition: form-data; name="file"; filename="form.stl"\r\n\r\n', b"\r\n--x--\r\n"
    headers = {"Content-Type": "multipart/form-data; boundary=x", "Content-Length": str(len(head + tail) + 150 * MIB)}
    assert (
        rest.json("POST", "/uploads", chain([head], repeat(bytes(MIB), 150), [tail]), headers)["upload"]["bytes"]
        == 150 * MIB
    )

    (layer,) = (server.home / "files" / "layers").iterdir()
    with layer.open("ab") as file:
        file.truncate(300 * MIB)
    with socket.create_connection(("127.0.0.1", server.port)) as slow_reader:
        url = rest.scene(project="big")["files"][0]["url"]
        slow_reader.sendall(
            f"GET {url} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {rest.token}\r\n\r\n".encode()
        )
        assert slow_reader.recv(12) == b"HTTP/1.1 200"
        time.sleep(1.5)
    assert len(rest.raw("GET", url).body) == 300 * MIB

    assert peak(server) - before < 50 * MIB
    libraries = " ".join(mapped.path for mapped in psutil.Process(server.process.pid).memory_maps())
    assert "OCP" not in libraries
