import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from meshcue.client import saving
from meshcue.client.config import Config
from meshcue.client.session import Session
from meshcue.contract.errors import MeshCueError
from meshcue.home import Home

CONTENT = bytes(range(256)) * 10_000


def save_through_cuts(cuts, target):
    """From a server that hangs up halfway through its first `cuts` answers."""
    left = iter(range(cuts, -1, -1))

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(CONTENT)))
            self.end_headers()
            self.wfile.write(CONTENT[: len(CONTENT) // 2] if next(left) else CONTENT)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        session = Session(Config(Home(target.parent), target.parent, f"http://127.0.0.1:{server.server_port}"))
        session.retry_seconds = 0
        try:
            saving.save(session, {"url": "/file", "name": "part.stl"}, target)
        finally:
            session.close()
            server.shutdown()


def test_a_download_that_is_cut_off_starts_over(tmp_path):
    save_through_cuts(1, tmp_path / "part.stl")
    assert (tmp_path / "part.stl").read_bytes() == CONTENT


def test_a_download_that_fails_leaves_the_target_as_it_was(tmp_path):
    (target := tmp_path / "part.stl").write_bytes(b"earlier")
    with pytest.raises(MeshCueError, match="No answer"):
        save_through_cuts(9, target)
    assert target.read_bytes() == b"earlier"
