import json
import sys
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

from tests.scaled.teams import publish


@pytest.mark.parametrize("host", ["127.0.0.1:9000", "http://127.0.0.1", "127.0.0.1.1", "::", ""])
def test_a_host_that_is_no_address_is_refused_before_anything_is_made(folder, host):
    assert folder.cli("serve", "--host", host, status=1)["error"]["code"] == "INVALID_INPUT"
    assert not folder.home.exists()


def test_a_host_is_taken_as_typed(folder):
    with folder.spawn("serve", "--host", " LocalHost", "--port", 0) as server:
        try:
            url = json.loads(server.stdout.readline())["url"]
            with build_opener(ProxyHandler({})).open(f"{url}/healthz") as response:
                assert response.status == 200
        finally:
            server.terminate()


@pytest.mark.skipif(sys.platform == "darwin", reason="psutil lists no mapped files there")
def test_the_web_process_starts_without_any_numerical_library(own_server):
    server = own_server()
    publish(server.local, "box")
    loaded = [mapped.path for mapped in psutil.Process(server.process.pid).memory_maps()]
    assert [path for path in loaded if "/numpy/" in path or "/OCP" in path] == []
