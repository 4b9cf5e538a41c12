"""Real MeshCue processes, and the ways in which users reach them."""

import http.client
import json
import os
import sqlite3
import subprocess
import sys
import time
from contextlib import asynccontextmanager, closing, contextmanager
from http.cookies import SimpleCookie
from pathlib import Path
from urllib.parse import urlencode

import psutil
import pytest
from websockets.sync.client import connect

from meshcue.contract import catalogue

BIN = Path(sys.executable).parent


def eventually(look, seconds=20):
    """The first true value that `look` gives."""
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


class Folder:
    """A data folder, and the commands that act on it."""

    postgres = None
    """Under `--postgres`, where each folder gets a database."""

    def __init__(self, home, **settings):
        self.home = Path(home)
        inherited = {name: value for name, value in os.environ.items() if not name.startswith("MESHCUE_")}
        if self.postgres and "DATABASE_URL" not in settings:
            settings["DATABASE_URL"] = self.postgres.database_for(self.home)
        self.env = inherited | {"MESHCUE_HOME": str(home), "BROWSER": "true"} | settings

    def sql(self, statement, *parameters):
        """The rows, from either database. `%s` stands for a parameter."""
        if url := self.env.get("DATABASE_URL"):
            import psycopg

            with psycopg.connect(url, autocommit=True) as database:
                cursor = database.execute(statement, parameters)
                return cursor.fetchall() if cursor.description else []
        with closing(sqlite3.connect(self.home / "meshcue.sqlite3", isolation_level=None, timeout=30)) as database:
            return database.execute(statement.replace("%s", "?"), parameters).fetchall()

    def database_bytes(self):
        """Everything in the database, to search."""
        if self.env.get("DATABASE_URL"):
            tables = self.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
            return repr([self.sql(f'SELECT * FROM "{table}"') for (table,) in tables]).encode()
        return b"".join(path.read_bytes() for path in self.home.glob("meshcue.sqlite3*"))

    def spawn(self, *words, cwd=None, **env):
        command = [BIN / "meshcue", *map(str, words)]
        return subprocess.Popen(command, env=self.env | env, cwd=cwd, stdout=subprocess.PIPE, encoding="utf-8")

    def cli(self, *words, status=0, **options):
        with self.spawn(*words, **options) as process:
            output = process.communicate(timeout=120)[0]
        assert process.returncode == status, output
        return json.loads(output)

    def record(self):
        return json.loads((self.home / "server.json").read_text())

    @asynccontextmanager
    async def mcp(self, *options, cwd=None, **env):
        """The official client, connected to `meshcue-mcp`."""
        from mcp import Client, StdioServerParameters

        command = str(BIN / "meshcue-mcp")
        async with Client(
            StdioServerParameters(command=command, args=[*options], env=self.env | env, cwd=cwd)
        ) as client:
            yield client


class Server(Folder):
    """`meshcue serve` in the foreground."""

    def start(self, port=0):
        self.process = self.spawn("serve", "--port", port)
        announced = json.loads(self.process.stdout.readline())
        assert "url" in announced, announced
        self.url = announced["url"]
        self.port = int(self.url.rpartition(":")[2])
        self.local = Rest(self, (self.home / "token").read_text())
        return self

    def stop(self):
        self.process.terminate()
        self.process.communicate(timeout=30)

    def kill(self):
        self.process.kill()
        self.process.communicate(timeout=30)

    def rest(self, name, *options):
        return Rest(self, self.cli("token", "--name", name, *options)["token"])


class RefusedError(Exception):
    def __init__(self, status, error):
        super().__init__(f"{status} {error['code']}: {error['message']} {error['next']}")
        self.status, self.code, self.message, self.next = status, error["code"], error["message"], error["next"]
        self.results = error.get("results")


class Rest:
    """Plain HTTP with a token, sharing no code with our own client. An operation is a method: `rest.status(...)`."""

    def __init__(self, server, token=None, **headers):
        self.server, self.token = server, token
        self.headers = ({"Authorization": f"Bearer {token}"} if token else {}) | headers

    def having(self, headers):
        return Rest(self.server, self.token, **self.headers | headers)

    def raw(self, method, path, body=None, headers=None):
        connection = http.client.HTTPConnection("127.0.0.1", self.server.port, timeout=60)
        try:
            connection.request(method, path, body, self.headers | (headers or {}))
            response = connection.getresponse()
            response.body = response.read()
            return response
        finally:
            connection.close()

    def json(self, method, path, body=None, headers=None):
        response = self.raw(method, f"/api/v1{path}", body, headers)
        answer = json.loads(response.body)
        if response.status >= 300:
            raise RefusedError(response.status, answer["error"])
        return answer

    def upload(self, data, name):
        return self.json("POST", f"/uploads?{urlencode({'name': name})}", data)["upload"]["id"]

    def __getattr__(self, operation_name):
        if operation_name not in catalogue.NAMES:
            raise AttributeError(operation_name)
        operation = catalogue.operation(operation_name)

        def call(**fields):
            path = operation.take_path(fields)
            if operation.has_body:
                return self.json(operation.method, path, json.dumps(fields), {"Content-Type": "application/json"})
            return self.json(operation.method, f"{path}?{urlencode(fields, doseq=True)}")

        return call


@contextmanager
def refused(code, status=None, saying=""):
    with pytest.raises(RefusedError) as caught:
        yield caught
    assert caught.value.code == code, caught.value
    assert status in (None, caught.value.status)
    assert saying in str(caught.value)
    assert caught.value.next


class Browser(Rest):
    """Cookies and CSRF, as a browser handles them."""

    def __init__(self, server):
        super().__init__(server)
        self.cookies = SimpleCookie()

    def raw(self, method, path, body=None, headers=None):
        sent = {"Cookie": "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())}
        sent["X-CSRFToken"] = next(
            (cookie.value for name, cookie in self.cookies.items() if name.endswith("_csrf")), ""
        )
        self.cookie_header = sent["Cookie"]
        response = super().raw(method, path.removeprefix(self.server.url), body, sent | (headers or {}))
        for header in response.headers.get_all("Set-Cookie", []):
            self.cookies.load(header)
        return response

    def join(self, url, name="Guest", headers=None):
        self.raw("GET", url, headers=headers)
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.raw("POST", url, urlencode({"name": name}), form | (headers or {}))

    def socket(self, project, query="", **options):
        self.raw("GET", "/")
        options = {"origin": self.server.url, "additional_headers": {"Cookie": self.cookie_header}} | options
        return connect(f"ws://127.0.0.1:{self.server.port}/ws/projects/{project}{query}", proxy=None, **options)


def next_event(socket):
    while (message := json.loads(socket.recv(timeout=10)))["type"] != "event":
        pass
    return message
