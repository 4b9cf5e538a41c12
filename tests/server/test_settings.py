import subprocess
import sys

import pytest

from tests.servers import Folder

SERVER_LIBRARIES = {"psycopg", "psycopg_pool", "celery", "redis", "channels_redis", "storages", "boto3"}


def run(script, folder):
    return subprocess.run([sys.executable, "-c", script], env=folder.env, capture_output=True, text=True).stdout


def test_the_embedded_server_loads_none_of_the_server_extra(tmp_path):
    script = "import sys, meshcue.asgi, meshcue.urls, meshcue.embedded; print(*sys.modules)"
    loaded = set(run(script, Folder(tmp_path, DATABASE_URL="")).split())
    assert "models3d.store" in loaded
    assert not loaded & SERVER_LIBRARIES


@pytest.mark.parametrize(
    "settings",
    [
        {"DATABASE_URL": "postgres://127.0.0.1:1/team"},
        {"REDIS_URL": "redis://127.0.0.1:1"},
        {f"MESHCUE_S3_{name}": "http://127.0.0.1:1" for name in ("ENDPOINT", "BUCKET", "ACCESS_KEY", "SECRET_KEY")},
    ],
)
def test_a_missing_extra_is_named(tmp_path, settings):
    script = (
        f"import sys; sys.modules.update(dict.fromkeys({SERVER_LIBRARIES})); sys.argv = ['meshcue', 'serve']\n"
        "from meshcue.cli import main; main()"
    )
    assert "meshcue[server]" in run(script, Folder(tmp_path, **{"DATABASE_URL": ""} | settings))


@pytest.mark.parametrize(("name", "value"), [("DATABASE_URL", "mysql://127.0.0.1:1/shop"), ("REDIS_URL", "cache")])
def test_an_address_of_another_kind_is_refused(tmp_path, name, value):
    assert name in Folder(tmp_path, **{name: value}).cli("serve", status=1)["error"]["message"]
