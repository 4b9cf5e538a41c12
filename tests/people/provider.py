"""A small OpenID Connect provider on loopback, which vouches for whatever a test puts in `claims`."""

import base64
import hashlib
import json
import secrets
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

from joserfc import jwt
from joserfc.jwk import KeySet, RSAKey

CLIENT, SECRET = "meshcue", "the-client-secret"


class Provider(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Routes)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.key = self.signing_key = RSAKey.generate_key(2048, {"kid": "only"})
        self.claims, self.grants = {}, {}
        self.settings = {
            "MESHCUE_OIDC_ISSUER": f"{self.url}/",
            "MESHCUE_OIDC_CLIENT_ID": CLIENT,
            "MESHCUE_OIDC_CLIENT_SECRET": SECRET,
            "MESHCUE_OIDC_NAME": "Workshop ID",
            "NO_PROXY": "127.0.0.1",
        }
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def authorize(self, url):
        """Where it sends the browser back to."""
        asked, code = dict(parse_qsl(urlsplit(url).query)), secrets.token_hex(8)
        self.grants[code] = asked
        return f"{asked['redirect_uri']}?{urlencode({'code': code, 'state': asked['state']})}"

    def complete(self, visitor, leaving, **claims):
        self.claims = claims
        return visitor.get(self.authorize(leaving.headers["Refresh"].partition("url=")[2]))

    def sign_in(self, visitor, next="/", **claims):
        return self.complete(visitor, visitor.post("/sign-in/oidc", next=next), **claims)


class Routes(BaseHTTPRequestHandler):
    def do_GET(self):
        url = self.server.url
        if self.path.startswith("/authorize"):
            self.answer({}, 302, Location=self.server.authorize(self.path))
        elif self.path == "/keys":
            self.answer(KeySet([self.server.key]).as_dict(private=False))
        else:
            routes = {"authorization_endpoint": "authorize", "token_endpoint": "token", "jwks_uri": "keys"}
            self.answer({"issuer": url} | {name: f"{url}/{route}" for name, route in routes.items()})

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        asked = self.server.grants.pop(form["code"], {})
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form["code_verifier"].encode()).digest()).rstrip(b"=")
        client = f"Basic {base64.b64encode(f'{CLIENT}:{SECRET}'.encode()).decode()}"
        if (asked.get("code_challenge"), self.headers["Authorization"]) != (challenge.decode(), client):
            self.answer({"error": "invalid_grant"}, 400)
            return
        now = int(time.time())
        claims = {"iss": self.server.url, "aud": CLIENT, "iat": now, "exp": now + 300, "nonce": asked["nonce"]}
        signed = jwt.encode({"alg": "RS256", "kid": "only"}, claims | self.server.claims, self.server.signing_key)
        self.answer({"access_token": "unused", "token_type": "Bearer", "id_token": signed})

    def answer(self, body, status=200, **headers):
        self.send_response(status)
        for name, value in ({"Content-Type": "application/json"} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *unused):
        pass
