"""A proxy on loopback that breaks one connection on request."""

import select
import socket
import socketserver
import threading
from contextlib import suppress

from tests.services import LOOPBACK


class Cutter(socketserver.ThreadingTCPServer):
    daemon_threads = True

    def __init__(self, server):
        super().__init__((LOOPBACK, 0), _Relay)
        self.target, self.url = (LOOPBACK, server.port), f"http://{LOOPBACK}:{self.server_address[1]}"
        self.answer_to_lose, self.bytes_to_pass, self.meanwhile, self.cuts = None, None, None, 0
        threading.Thread(target=self.serve_forever, args=[0.05], daemon=True).start()

    def __exit__(self, *unused):
        self.shutdown()
        self.server_close()

    def lose_answer(self, request_start, meanwhile=None):
        """The server gets the next such request whole, and has answered when the connection breaks."""
        self.answer_to_lose, self.meanwhile = request_start.encode(), meanwhile


class _Relay(socketserver.BaseRequestHandler):
    def handle(self):
        cutter, is_doomed, passed = self.server, False, 0
        with suppress(OSError), socket.create_connection(cutter.target) as upstream:
            while ready := select.select([self.request, upstream], [], [], 60)[0]:
                if not (data := ready[0].recv(1 << 16)):
                    return
                if ready[0] is upstream:
                    if is_doomed:
                        break
                    self.request.sendall(data)
                    continue
                if cutter.answer_to_lose and data.startswith(cutter.answer_to_lose):
                    cutter.answer_to_lose, is_doomed = None, True
                passed += len(data)
                if cutter.bytes_to_pass and passed > cutter.bytes_to_pass:
                    cutter.bytes_to_pass = None
                    break
                upstream.sendall(data)
            cutter.cuts += 1
            if is_doomed and cutter.meanwhile:
                cutter.meanwhile()
