import json
from urllib.request import ProxyHandler, build_opener

import pytest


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
