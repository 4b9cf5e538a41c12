"""Real, throw-away Postgres, Redis and S3 servers, on loopback only. Each can be stopped and started again."""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import psutil

from tests.servers import eventually

LOOPBACK = "127.0.0.1"


def program(name):
    folders = [Path(sys.prefix) / "tools" / "bin", os.environ["PATH"], *Path("/usr/lib/postgresql").glob("*/bin")]
    found = shutil.which(name, path=os.pathsep.join(map(str, folders)))
    assert found, f"{name} is missing: run `scripts/python scripts/environment.py services`"
    return found


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server((LOOPBACK, 0))).getsockname()[1] for _ in range(count)]


class Service:
    stop_signal = signal.SIGKILL
    user = None

    def __enter__(self):
        # Not under pytest's folder, which the user `postgres` could not enter.
        self.folder = Path(tempfile.mkdtemp(prefix="meshcue-"))
        (self.port,) = free_ports(1)
        self.password = secrets.token_hex(12)
        self.process = None
        try:
            self.prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *unused):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        log = self.folder / "log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, stdout=output, stderr=output, user=self.user
            )

        def is_ready():
            assert self.process.poll() is None, log.read_text()[-2000:]
            with suppress(Exception):
                self.probe()
                return True

        eventually(is_ready, seconds=90)

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait(60)

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()

    @contextmanager
    def frozen(self):
        """Connections stay open and unanswered, as when the network between has failed."""
        main = psutil.Process(self.process.pid)
        with ExitStack() as thawing:
            main.suspend()
            thawing.callback(main.resume)
            for child in main.children():
                with suppress(psutil.NoSuchProcess):
                    child.suspend()
                    thawing.callback(child.resume)
            yield


class Postgres(Service):
    # Its fast shutdown, which cuts off every client.
    stop_signal = signal.SIGINT

    def prepare(self):
        self._databases = {}
        (self.folder / "password").write_text(self.password)
        if os.geteuid() == 0:
            self.user = "postgres"
            for path in (self.folder, self.folder / "password"):
                shutil.chown(path, self.user)
        options = "--username=meshcue --pwfile=password --auth=scram-sha-256 --encoding=UTF8 --locale=C.UTF-8 --no-sync"
        command = [program("initdb"), *options.split(), "data"]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [program("postgres"), "-D", "data", "-h", LOOPBACK, "-p", str(self.port), "-k", "", "-N", "300"]

    def crashed(self):
        """Its immediate shutdown, after which it recovers from its log."""
        self.process.send_signal(signal.SIGQUIT)
        return self.stopped()

    def url(self, name):
        return f"postgres://meshcue:{self.password}@{LOOPBACK}:{self.port}/{name}"

    def sql(self, statement):
        import psycopg

        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(statement)

    def probe(self):
        self.sql("SELECT 1")

    def new_database(self):
        name = f"team_{secrets.token_hex(6)}"
        self.sql(f"CREATE DATABASE {name}")
        return self.url(name)

    def database_for(self, home):
        if home not in self._databases:
            self._databases[home] = self.new_database()
        return self._databases[home]


class Redis(Service):
    """It keeps nothing, so a restart loses every key."""

    def command(self):
        place = ["--bind", LOOPBACK, "--port", str(self.port)]
        return [program("redis-server"), *place, "--save", "", "--requirepass", self.password]

    @property
    def url(self):
        return f"redis://:{self.password}@{LOOPBACK}:{self.port}/0"

    def client(self):
        import redis
        from redis.backoff import NoBackoff
        from redis.retry import Retry

        return redis.Redis.from_url(self.url, retry=Retry(NoBackoff(), 0))

    def probe(self):
        self.client().ping()


class SeaweedFS(Service):
    bucket = "meshcue"

    def prepare(self):
        names = [f"{part}.port{kind}" for part in ("master", "volume", "filer", "s3") for kind in ("", ".grpc")]
        self._ports = dict(zip(names, free_ports(len(names)), strict=True))
        self.endpoint = f"http://{LOOPBACK}:{self._ports['s3.port']}"
        credentials = [{"accessKey": "meshcue", "secretKey": self.password}]
        identity = {"name": "meshcue", "credentials": credentials, "actions": ["Admin", "Read", "Write", "List"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))

    def command(self):
        options = self._ports | {
            "dir": self.folder,
            "ip": LOOPBACK,
            "ip.bind": LOOPBACK,
            "s3.ip.bind": LOOPBACK,
            "master.telemetry": "false",
            "master.volumeSizeLimitMB": 256,
            "master.raftHashicorp": "true",
            "master.electionTimeout": "1s",
            "volume.max": 32,
            "volume.minFreeSpace": "0",
            "s3.config": "s3.json",
            "s3.port.iceberg": 0,
            "s3.localSocket": self.folder / "s3.sock",
            "filer.localSocket": self.folder / "filer.sock",
        }
        return [program("weed"), "server", "-s3", *(f"-{name}={value}" for name, value in options.items())]

    def client(self):
        import boto3
        from botocore.config import Config

        return boto3.client(
            "s3",
            endpoint_url=self.endpoint,
            aws_access_key_id="meshcue",
            aws_secret_access_key=self.password,
            region_name="us-east-1",
            config=Config(retries={"total_max_attempts": 1}, read_timeout=20),
        )

    def probe(self):
        socket.create_connection((LOOPBACK, self._ports["s3.port"]), 1).close()
        client = self.client()
        if not client.list_buckets().get("Buckets"):
            client.create_bucket(Bucket=self.bucket)
        client.put_object(Bucket=self.bucket, Key="ready", Body=b"ready" * 1000)

    def new_settings(self):
        """An empty place in the bucket."""
        return {
            "MESHCUE_S3_ENDPOINT": self.endpoint,
            "MESHCUE_S3_BUCKET": self.bucket,
            "MESHCUE_S3_ACCESS_KEY": "meshcue",
            "MESHCUE_S3_SECRET_KEY": self.password,
            "MESHCUE_S3_PREFIX": secrets.token_hex(6),
        }
