"""A real webhook receiver on loopback."""

import json
import threading
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from tests.servers import eventually


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Receiver:
    """It holds its port from the start, so while it is down no other program can get its deliveries."""

    def __init__(self):
        self.requests, self.accepted = [], []
        self.answer = lambda request: (204, {})
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                request = Request(self.path, dict(self.headers), self.rfile.read(int(self.headers["Content-Length"])))
                receiver.requests.append(request)
                status, headers = receiver.answer(request)
                if status < 300:
                    receiver.accepted.append(request)
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()

            def log_message(self, *unused):
                pass

        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler, bind_and_activate=False)
        self.server.server_bind()
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.is_up = False

    def up(self):
        self.server.server_activate()
        threading.Thread(target=self.server.serve_forever, args=(0.02,), daemon=True).start()
        self.is_up = True
        return self

    def close(self):
        if self.is_up:
            self.server.shutdown()
        self.server.server_close()

    def got(self, count):
        eventually(lambda: len(self.accepted) >= count, 45)
        return self.accepted
