"""docker-compose.yml, checked by Compose itself and then run as plain processes. No image is built here."""

import json
import os
import re
import secrets
import subprocess
from contextlib import ExitStack
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests import services
from tests.scaled.teams import publish
from tests.servers import BIN, Folder, Rest, eventually

ROOT = Path(__file__).parents[2]
SECRETS = ("POSTGRES_PASSWORD", "REDIS_PASSWORD", "MESHCUE_SECRET_KEY")


def configured(**variables):
    command = [services.program("docker-compose"), "--env-file", os.devnull, "config", "--format", "json"]
    return subprocess.run(command, cwd=ROOT, env=variables, capture_output=True, text=True)


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing):
    result = configured(**{name: secrets.token_hex(32) for name in SECRETS if name != missing})
    assert result.returncode != 0
    assert missing in result.stderr


def test_its_commands_serve_a_review_and_pass_their_health_checks(tmp_path, postgres):
    web_port, redis_port = services.free_ports(2)
    given = {name: secrets.token_hex(32) for name in SECRETS} | {"POSTGRES_PASSWORD": postgres.password}
    composed = json.loads(configured(**given).stdout)["services"]
    assert [port["host_ip"] for service in composed.values() for port in service.get("ports", ())] == ["127.0.0.1"]
    postgres.sql("CREATE DATABASE meshcue")
    # All that differs from the containers: addresses, ports and the volume's place.
    here = {
        "@postgres:": "@127.0.0.1:",
        "@redis:": "@127.0.0.1:",
        "0.0.0.0": "127.0.0.1",
        "/files": f"{tmp_path}/files",
    }
    ports = {"8765": web_port, "6379": redis_port, "5432": postgres.port}

    def local(text):
        for theirs, ours in here.items():
            text = text.replace(theirs, ours)
        return re.sub(rf"\b({'|'.join(ports)})\b", lambda found: str(ports[found[0]]), text)

    def folder(name):
        settings = {key: local(value) for key, value in composed[name]["environment"].items()}
        path = os.pathsep.join([str(BIN), str(Path(services.program("pg_isready")).parent), os.environ["PATH"]])
        return Folder(tmp_path / name, PATH=path, **settings)

    def is_healthy(name):
        check = map(local, composed[name]["healthcheck"]["test"][1:])
        return subprocess.run([*check], env=folder(name).env, capture_output=True).returncode == 0

    assert is_healthy("postgres")
    with ExitStack() as running:
        for name, more in [("redis", ["--bind", "127.0.0.1", "--port", str(redis_port)]), ("web", []), ("worker", [])]:
            assert not is_healthy(name)
            command = [*map(local, composed[name]["command"]), *more]
            process = running.enter_context(subprocess.Popen(command, env=folder(name).env, cwd=tmp_path))
            running.callback(process.terminate)
            eventually(lambda name=name, process=process: process.poll() is not None or is_healthy(name), seconds=120)
            assert process.poll() is None
        agent = Rest(SimpleNamespace(port=web_port), folder("web").cli("token", "--name", "designer")["token"])
        publish(agent, "composed")
        assert agent.mark(project="composed", point=(5, 5, 11))["mark"]["point"] == [5, 5, 10]
