"""An HTTPS proxy on loopback, with a certificate of its own. It takes one request a connection."""

import select
import socket
import socketserver
import ssl
import threading
from contextlib import suppress
from datetime import UTC, datetime, timedelta

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec


class TlsProxy(socketserver.ThreadingTCPServer):
    daemon_threads = True
    upstream_port = None

    def __init__(self, folder):
        super().__init__(("127.0.0.1", 0), Relay)
        self.url = f"https://localhost:{self.server_address[1]}"
        self.certificate = folder / "localhost.pem"
        self.certificate.write_bytes(_self_signed())
        self.context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.context.load_cert_chain(self.certificate)
        self.trusting = ssl.create_default_context(cafile=self.certificate)
        threading.Thread(target=self.serve_forever, daemon=True).start()


class Relay(socketserver.BaseRequestHandler):
    def handle(self):
        with (
            suppress(OSError),
            self.server.context.wrap_socket(self.request, server_side=True) as client,
            socket.create_connection(("127.0.0.1", self.server.upstream_port)) as upstream,
        ):
            head = b""
            while not head.endswith(b"\r\n\r\n") and (byte := client.recv(1)):
                head += byte
            added = f"X-Forwarded-For: {self.client_address[0]}\r\nX-Forwarded-Proto: https\r\n"
            closing = "" if b"upgrade: websocket" in head.lower() else "Connection: close\r\n"
            upstream.sendall(head[:-2] + f"{added}{closing}\r\n".encode())
            while ready := [client] if client.pending() else select.select([client, upstream], [], [], 60)[0]:
                if not (data := ready[0].recv(65536)):
                    return
                (upstream if ready[0] is client else client).sendall(data)


def _self_signed():
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=localhost")
    certificate = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
        .add_extension(x509.SubjectAlternativeName([x509.DNSName("localhost")]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem = serialization.Encoding.PEM
    secret = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    return secret + certificate.public_bytes(pem)
