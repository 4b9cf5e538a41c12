"""A server with accounts, and its people as they use its forms."""

import html
import http.client
import re
import secrets
import subprocess
from urllib.parse import urlencode, urlsplit

from tests.servers import BIN, Browser, Rest, Server

PASSWORD = "a quiet green harbour"


class LoggedServer(Server):
    """Its log goes where a background server's does."""

    def spawn(self, *words, cwd=None, **env):
        self.home.mkdir(exist_ok=True)
        with (self.home / "server.log").open("a") as log:
            command = [BIN / "meshcue", *map(str, words)]
            return subprocess.Popen(command, env=self.env | env, stdout=subprocess.PIPE, stderr=log, encoding="utf-8")

    @property
    def log(self):
        return (self.home / "server.log").read_text()


class _Routed(Rest):
    def raw(self, method, path, body=None, headers=None):
        options = {"timeout": 60, "source_address": (self.address, 0)}
        host = urlsplit(self.url).netloc
        if self.tls:
            connection = http.client.HTTPSConnection(host, context=self.tls, **options)
        else:
            connection = http.client.HTTPConnection(host, **options)
        try:
            origin = {} if method == "GET" else {"Origin": self.url}
            connection.request(method, re.sub("^https?://[^/]+", "", path), body, origin | self.headers | headers)
            response = connection.getresponse()
            response.body = response.read()
            response.text = html.unescape(response.body.decode(errors="replace"))
            response.location = response.headers["Location"]
            return response
        finally:
            connection.close()


class Visitor(Browser, _Routed):
    """A browser at the loopback `address`, which reaches the server at `url`."""

    def __init__(self, server, url=None, address="127.0.0.1", tls=None):
        super().__init__(server)
        self.url, self.address, self.tls = url or server.url, address, tls

    def get(self, path):
        return self.raw("GET", path)

    def post(self, path, **fields):
        if not self.cookies:
            self.get("/")
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.raw("POST", path, urlencode(fields, doseq=True), form)

    def sign_in(self, username, password=PASSWORD, **fields):
        return self.post("/sign-in", username=username, password=password, **fields)

    def make_account(self, link, name, password=PASSWORD, **fields):
        self.name = name
        return self.post(link, **{"name": name, "username": name, "password": password, "again": password} | fields)

    def make_token(self, name="agent", days=90, **fields):
        return Rest(self.server, shown_once(self.post("/settings/tokens", name=name, days=days, **fields)))

    def manage(self, name, action):
        """As an administrator, on the page of people."""
        page = self.get(f"/settings/people?{urlencode({'search': name})}").text
        number = re.search(r"/settings/people/(\d+)/", page)[1]
        return self.post(f"/settings/people/{number}/{action}")


def shown_once(response):
    assert response.status == 201, response.text
    return re.search("<pre[^>]*><code>(.*?)</code>", response.text)[1]


def fresh_name(kind):
    return f"{kind}-{secrets.token_hex(4)}"


class Team:
    """Sets up the server's administrator, whose user name is `chief`."""

    def __init__(self, server, **route):
        self.server, self.route = server, route
        self.admin = self.visitor()
        assert self.admin.make_account(server.cli("admin")["url"], "chief").status == 302

    def visitor(self, **route):
        return Visitor(self.server, **self.route | route)

    def account_link(self, name="Newcomer", **fields):
        return shown_once(self.admin.post("/settings/people", name=name, **fields))

    def member(self, name=None, **fields):
        """Signed in with a new account, and in no project."""
        name, member = name or fresh_name("member"), self.visitor()
        assert member.make_account(self.account_link(name, **fields), name).status == 302
        return member
