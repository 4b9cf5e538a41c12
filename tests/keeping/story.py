"""A small team's history with one of everything in it, and the questions whose answers must outlast any move."""

import hashlib
import io
import tempfile
from pathlib import Path

from PIL import Image
from pytest import approx

from tests import cad_builder
from tests.conftest import InProject
from tests.servers import Rest
from tests.stl_builder import box
from tests.teams import Team, Visitor
from tests.webhooks.receiver import Receiver

CODE = b"width = 10;\ncube(width);\n"
BUILD = {"program": "OpenSCAD 2021.01", "models": ["cube.stl"], "parameters": [{"name": "width", "value": 10}]}
WEDGE = b"mtllib wedge.mtl\nusemtl red\nv 0 0 0\nv 9 0 0\nv 0 9 0\nv 0 0 9\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 1 4 3\n"
WEDGE_COLOURS = b"newmtl red\nKd 1 0 0\n"
# Addresses name a port and a time, and advice is no record.
_PASSING = {"url", "next", "notifier"}


def photo():
    picture = io.BytesIO()
    Image.new("RGB", (40, 20), "red").save(picture, "png", compress_level=0)
    return picture.getvalue()


def tell(server):
    """Fills a new server, and gives the tokens that it made."""
    Team(server)
    callers = {
        "agent": server.rest("designer"),
        "person": server.rest("Workshop", "--reviewer"),
        "admin": server.rest("keeper", "--admin"),
    }
    _plate(*(InProject(callers[name], "Plate 支架") for name in ("agent", "person")))
    _cube(*(InProject(callers[name], "cube") for name in ("agent", "person")))
    callers["agent"].save_profile(name="resin", base="print", limits={"wall": 0.5})
    # Nothing more happens in this project, so the address is never called.
    receiver = Receiver()
    callers["admin"].add_webhook(address=receiver.url, project="Plate 支架", header="X-Key: kept")
    receiver.close()
    return {name: caller.token for name, caller in callers.items()}


def _plate(agent, person):
    """A 40 × 20 × 6 plate whose hole at (20, 10) grows from Ø5 to Ø6.6, with a mark of every kind."""

    def publish(diameter, **fields):
        with tempfile.TemporaryDirectory() as folder:
            step = cad_builder.write_step(Path(folder, "plate.step"), cad_builder.plate_with_hole(diameter), "lid")
            agent.open(file=[agent.rest.upload(step.read_bytes(), "plate.step")], **fields)

    publish(5, summary="First try")
    wanted = {"quantity": "diameter", "min": 6.5, "max": 6.7}
    person.mark(point=(22.5, 10, 3), note="M6 clearance", requirement=wanted)
    person.mark(point=(5, 5, 6), note='Like "this"\n\tØ 🔩 \\N', attachment=person.rest.upload(photo(), "photo.png"))
    person.mark(point=(8, 10, 6), kind="region", radius=3)
    person.mark(point=(22.7, 10, 6), kind="edge")
    person.mark(point=(35, 5, 6), kind="arrow", to=(35, 5, 9))
    person.mark(kind="measure", a="edge:22.6,10,6", b="5,5,9")
    person.mark(kind="part", part="lid")
    person.mark(
        point=(30, 15, 6), kind="sketch", sketch={"shapes": [{"type": "circle", "points": [[30, 15, 6]], "radius": 2}]}
    )
    person.submit(note="Please look")
    agent.read()
    agent.echo(submission=1, summary="Widen the hole")
    publish(6.6, summary="Wider hole", groups=[{"name": "Top", "parts": ["lid"]}])
    agent.marks()
    agent.mark(point=(30, 0, 3), note="Thin here", topic="risk")
    agent.reply(mark="A", text="Now Ø6.6", state="addressed")
    person.reply(mark="A", text="Fits", state="verified", version="v2")
    person.submit(note="Nearly there")
    person.approve(version="v2", note="Good to print")
    person.mark(point=(1, 1, 6), note="Not sent yet")


def _cube(agent, person):
    """Meshes, one with source and one with a sidecar."""
    upload = agent.rest.upload
    files = {"file": [upload(box(), "cube.stl"), upload(WEDGE, "wedge.obj")]}
    files |= {"sidecars": [upload(WEDGE_COLOURS, "wedge.mtl")], "source": [upload(CODE, "src/cube.scad")]}
    agent.open(**files, build=BUILD, units="mm")
    person.mark(point=(5, 5, 10), part="cube", note="Taller")
    person.propose(values={"width": 12.5})
    person.submit()
    agent.read()


def questions():
    """Each as the caller, the operation and its fields. None changes anything that another asks about."""
    asked = [("admin", "webhooks", {}), ("agent", "profiles", {})]
    for project, versions, sent in (("Plate 支架", ("v1", "v2"), (1, 2, 3)), ("cube", ("v1",), (1,))):
        asked += [("person", name, {"project": project}) for name in ("status", "submissions", "timeline", "drafts")]
        asked += [("person", "read", {"project": project, "submission": number}) for number in sent]
        for name in ("marks", "describe", "approval", "source", "original"):
            asked += [("person", name, {"project": project, "version": version}) for version in versions]
    return asked


def ask(server, tokens, asked=None):
    answers = []
    for caller, name, fields in asked or questions():
        rest = Rest(server, tokens[caller])
        answers.append([caller, name, fields, _lasting(rest, getattr(rest, name)(**fields))])
    return answers


def _lasting(rest, value):
    """A download stands as the hash of its bytes, unless it is a picture or a ZIP that was made just now."""
    if isinstance(value, list):
        return [_lasting(rest, item) for item in value]
    if not isinstance(value, dict):
        return value
    kept = {name: _lasting(rest, item) for name, item in value.items() if name not in _PASSING}
    if "/downloads/" in value.get("url", "") and value["name"].endswith((".step", "photo.png")):
        response = rest.raw("GET", value["url"].removeprefix(rest.server.url))
        kept["downloaded"] = [response.status, hashlib.sha256(response.body).hexdigest()]
    return kept


def assert_still_true(now, then, where=""):
    """A later release may add fields."""
    if isinstance(then, dict):
        assert then.keys() <= now.keys(), where
        for name, value in then.items():
            assert_still_true(now[name], value, f"{where}.{name}")
    elif isinstance(then, list):
        assert len(now) == len(then), where
        for index, value in enumerate(then):
            assert_still_true(now[index], value, f"{where}[{index}]")
    else:
        assert now == (approx(then, abs=1e-6) if isinstance(then, float) else then), where


def assert_whole(server, tokens, answers):
    """It gives these answers, its administrator signs in, its models are drawn, and work goes on."""
    for now, then in zip(ask(server, tokens, [answer[:3] for answer in answers]), answers, strict=True):
        assert_still_true(now[3], then[3], f"{then[1]} {then[2]}: ")
    assert Visitor(server).sign_in("chief").status == 302
    agent, person = (InProject(Rest(server, tokens[name]), "cube") for name in ("agent", "person"))
    for file in person.scene()["files"]:
        assert person.rest.raw("GET", file["url"].removeprefix(server.url)).status == 200
    hole = agent.rest.measure(project="Plate 支架", a="edge:23.3,10,6")
    assert "6.6" in str(hole)
    assert person.mark(point=(10, 5, 5), part="cube")["mark"]["label"] == "B"
    assert agent.open(file=[agent.rest.upload(box(12), "cube.stl")], replace=True)["version"]["name"] == "v2"
