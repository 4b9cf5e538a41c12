import queue
import socket

import pytest
from websockets.sync.client import connect

from meshcue import lan
from meshcue.home import Home
from tests.people.conftest import close_code, names_in, publish
from tests.servers import eventually, refused
from tests.stl_builder import box
from tests.teams import Visitor


def listens(address, port):
    with socket.socket() as probe:
        return probe.connect_ex((address, port)) == 0


def device_for(server, link):
    return Visitor(server, link.partition("/join/")[0], address="127.0.0.7")


@pytest.fixture
def laptop(own_server):
    """A server with no accounts. Its `owner` has an unsent mark in the project `bracket`."""
    server = own_server(MESHCUE_LAN_ADDRESS="127.0.0.2")
    server.owner = Visitor(server)
    server.owner.join(publish(server.local, "bracket")["url"], "Owner")
    server.owner.mark(project="bracket", point=(5, 5, 10), note="mine")
    return server


def unsent_notes(visitor):
    return [mark["note"] for mark in visitor.marks(project="bracket", state="unsent")["marks"]]


def test_a_laptop_listens_for_a_phone_until_told_not_to_and_remembers_it(laptop, tmp_path):
    guest = Visitor(laptop)
    guest.join(laptop.local.invite(project="bracket")["url"])
    with refused("FORBIDDEN"):
        guest.phone()
    assert not listens("127.0.0.2", laptop.port)

    answer = laptop.owner.phone(project="bracket")
    assert answer["url"].startswith(f"http://127.0.0.2:{laptop.port}/join/")
    assert answer["qr"].startswith("data:image/svg+xml")
    phone = device_for(laptop, answer["url"])
    assert phone.post(answer["url"]).location == "/p/bracket"
    assert unsent_notes(phone) == ["mine"]
    assert device_for(laptop, answer["url"]).get(answer["url"]).status == 410
    assert laptop.local.invite(project="bracket")["url"].startswith("http://127.0.0.2:")
    assert guest.phone()["url"].startswith("http://127.0.0.2:")
    with refused("FORBIDDEN"):
        guest.phone(off=True)

    laptop.stop()
    laptop.env["MESHCUE_LAN_ADDRESS"] = "127.0.0.3"
    laptop.start()
    eventually(lambda: listens("127.0.0.3", laptop.port))
    (tmp_path / "box.stl").write_bytes(box())
    link = laptop.cli("open", "--project", "bracket", "--file", tmp_path / "box.stl", "--host", "lan")["url"]
    phone = device_for(laptop, link)
    assert phone.url == f"http://127.0.0.3:{laptop.port}"
    phone.join(link, "Owner")
    assert unsent_notes(phone) == ["mine"]

    options = {"origin": phone.url, "additional_headers": {"Cookie": phone.cookie_header}, "proxy": None}
    with connect(f"ws://127.0.0.3:{laptop.port}/ws/projects/bracket", **options) as page:
        assert phone.phone(off=True) == {"listening": False}
        assert close_code(page) is None
    assert not listens("127.0.0.3", laptop.port)
    assert not Home(laptop.home).lan.exists()


def test_the_listener_follows_the_computer_to_a_new_address(tmp_path, monkeypatch):
    monkeypatch.setattr(lan, "_LOOK_SECONDS", 0.01)
    monkeypatch.setenv("MESHCUE_LAN_ADDRESS", "127.0.0.2")
    listener, happened = lan.Listener(), queue.Queue()

    def listen(address):
        happened.put(f"open {address}")
        return lambda: happened.put(f"close {address}")

    listener.attach(Home(tmp_path), 8765, listen)
    listener.turn_on()
    monkeypatch.setenv("MESHCUE_LAN_ADDRESS", "127.0.0.3")
    assert [happened.get(timeout=10) for _ in range(3)] == ["open 127.0.0.2", "close 127.0.0.2", "open 127.0.0.3"]
    listener.turn_off()
    assert happened.get(timeout=10) == "close 127.0.0.3"


def test_the_laptops_person_keeps_their_history_as_administrator_and_no_earlier_link_leads_there(laptop):
    assert laptop.owner.post("/settings/people", name="Agent", admin="on").status == 403
    own_link, local_link = laptop.owner.phone()["url"], laptop.local.phone(project="bracket")["url"]
    replaced, setup, holder = laptop.cli("admin")["url"], laptop.cli("admin")["url"], Visitor(laptop)
    assert holder.get(replaced).status == 404
    assert "I am Owner" in holder.get(setup).text
    assert holder.make_account(setup, "owner", keep="on").status == 302
    assert unsent_notes(holder) == ["mine"]
    assert laptop.owner.get("/").status == 401
    assert device_for(laptop, own_link).post(own_link).status == 404
    late = device_for(laptop, local_link)
    late.join(local_link, "owner")
    assert late.inspect()["caller"]["guest"]
    assert unsent_notes(late) == []


def test_the_laptops_person_becomes_a_guest_when_someone_else_is_the_administrator(laptop):
    publish(laptop.local, "unvisited")
    Visitor(laptop).make_account(laptop.cli("admin")["url"], "chief")
    assert laptop.owner.inspect()["caller"]["guest"]
    assert names_in(laptop.owner) == {"bracket"}
    assert laptop.owner.get("/settings/people").status == 403
    assert unsent_notes(laptop.owner) == ["mine"]


def test_on_a_team_server_only_an_administrator_adds_the_listener_and_no_token_gets_an_account(team, colleague):
    project = publish(team.server.local)["project"]
    for caller in (colleague, team.server.local, team.admin.make_token(), team.server.rest("chief", "--admin")):
        with refused("FORBIDDEN"):
            caller.phone(project=None if caller is colleague else project)
    team.admin.phone()
    link = colleague.phone()["url"]
    phone = device_for(team.server, link)
    phone.post(link)
    assert phone.inspect()["caller"] == colleague.inspect()["caller"]
    team.admin.post("/settings/account", action="listener")
    assert not listens("127.0.0.2", team.server.port)
