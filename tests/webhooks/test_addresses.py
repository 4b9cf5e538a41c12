import socket
import threading
import time
from types import SimpleNamespace

import pytest

from meshcue.contract.errors import MeshCueError
from reviews.webhooks import addresses, posting
from tests.people.tls_proxy import TlsProxy

SPELLINGS = [
    *("169.254.10.20", "2851998228", "0xa9fe0a14", "0251.0376.012.024", "169.254.2580", "0xa9.0xfe.10.20"),
    *("１６９.２５４.10.20", "169。254。10。20", "[fe80::1]", "[FEBF:0::1]", "[::ffff:169.254.10.20]"),
    *("[::ffff:a9fe:a14]", "[::169.254.10.20]", "[64:ff9b::a9fe:a14]", "[2002:a9fe:a14::1]", "[fd00:ec2::1]"),
]
DELIVERY = SimpleNamespace(message_id="msg_1", body="{}")


def webhook(url):
    return SimpleNamespace(url=url, secret=posting.new_secret(), header_name="")


@pytest.fixture
def dialled(monkeypatch):
    """No socket can be made and no name server is asked, so nothing leaves even if a refusal is missing."""
    tried, resolve = [], socket.getaddrinfo
    names = {"inside.test": ["169.254.10.20"], "both.test": ["fe80::1", "127.0.0.1"]}

    def from_table(host, port, type, flags):
        listed = [host] if flags else names.get(host, [host])
        return [entry for one in listed for entry in resolve(one, port, type=type, flags=socket.AI_NUMERICHOST)]

    def note(address, seconds):
        tried.append(address[0])
        raise ConnectionRefusedError

    monkeypatch.setattr(socket, "socket", None)
    monkeypatch.setattr(socket, "getaddrinfo", from_table)
    monkeypatch.setattr(socket, "create_connection", note)
    return tried


@pytest.mark.parametrize("host", [*SPELLINGS, "[fe80::1%25eth0]", "169.254.10.20."])
def test_a_link_local_address_cannot_be_added_in_any_spelling(dialled, host):
    with pytest.raises(MeshCueError, match="link-local"):
        addresses.check(f"http://{host}/hook")


@pytest.mark.parametrize("host", [*SPELLINGS, "inside.test"])
def test_whatever_resolves_to_a_link_local_address_is_never_dialled(dialled, host):
    assert "link-local" in posting.post(webhook(f"http://{host}/hook"), DELIVERY).text
    assert dialled == []


def test_a_host_with_both_kinds_of_address_is_dialled_at_the_other(dialled):
    posting.post(webhook("http://both.test/"), DELIVERY)
    assert dialled == ["127.0.0.1"]


@pytest.mark.parametrize("host", ["127.0.0.1:9", "[::1]", "localhost", "192.168.1.4", "[fd12::1]", "bücher.example"])
def test_loopback_private_addresses_and_names_can_be_added(dialled, host):
    assert addresses.check(f"https://{host}/hook?key=1") is None


@pytest.mark.parametrize(
    "url", ["ftp://a/x", "a/x", "http:///x", "http://a:99999/x", "http://[::1/x", "http://u:p@a/x", "http://a/x y"]
)
def test_a_malformed_address_is_refused_without_being_repeated(dialled, url):
    with pytest.raises(MeshCueError) as refusal:
        addresses.check(f"{url}s3cret")
    assert "s3cret" not in refusal.value.problem.model_dump_json()


def test_a_receiver_that_drips_its_answer_is_cut_off():
    def drip():
        with listener.accept()[0] as connection:
            for _ in range(200):
                try:
                    connection.send(b"H")
                except OSError:
                    cut.set()
                    break
                time.sleep(0.05)

    cut = threading.Event()
    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=drip, daemon=True).start()
        outcome = posting.post(webhook(f"http://127.0.0.1:{listener.getsockname()[1]}"), DELIVERY, seconds=0.3)
    assert outcome.text == "The receiver did not answer in time."
    assert cut.wait(20)


@pytest.mark.parametrize("trusted", [True, False])
def test_https_is_delivered_only_to_a_trusted_certificate(tmp_path, receivers, monkeypatch, trusted):
    receiver = receivers().up()
    with TlsProxy(tmp_path) as proxy:
        proxy.upstream_port = receiver.server.server_port
        if trusted:
            monkeypatch.setattr(posting, "_tls", lambda: proxy.trusting)
        outcome = posting.post(webhook(proxy.url), DELIVERY)
        proxy.shutdown()
    assert outcome.text == ("HTTP 204." if trusted else "The receiver's certificate is not trusted.")
    assert len(receiver.requests) == trusted
