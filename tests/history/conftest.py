import io

import pytest
from PIL import Image

from tests import cad_builder
from tests.conftest import InProject, Review
from tests.servers import Server

HOSTILE = '=HYPERLINK("http://x.test")\x07 <script>alert(1)</script> & ]]> Ø支架'
SECRET = "private-draft"
SECTION = {
    "camera": {"position": [20, -60, 30], "target": [20, 10, 3], "height": 40},
    "section": {"point": [20, 10, 3], "normal": [0, -1, 0]},
}


def fetch(rest, answer):
    response = rest.raw("GET", answer["download"]["url"].removeprefix(rest.server.url))
    assert response.status == 200
    return response.body


@pytest.fixture(scope="session")
def administrator(server):
    return server.rest("administrator", "--admin")


@pytest.fixture(scope="session")
def other_server(tmp_path_factory):
    running = Server(tmp_path_factory.mktemp("other")).start()
    yield running
    running.stop()


@pytest.fixture(scope="session")
def story(agent, person, teammate, administrator, tmp_path_factory):
    """Two versions of a 40 × 20 × 6 plate whose hole at (20, 10) grows from Ø5 to Ø6.6. No test changes it.

    A to G are sent marks, H is the agent's, and whatever says SECRET was never sent or was taken back.
    """
    review, folder = Review("Told story", agent, person, teammate), tmp_path_factory.mktemp("story")
    review.admin = InProject(administrator, review.project)
    review.files = [
        cad_builder.write_step(folder / f"{diameter}.step", cad_builder.plate_with_hole(diameter), "lid").read_bytes()
        for diameter in (5, 6.6)
    ]
    source = [agent.upload(b"plate(hole=5)\n", "src/plate.py")]
    review.publish(review.files[0], "plate.step", summary="First try", source=source)
    photo = io.BytesIO()
    Image.new("RGB", (40, 20), "red").save(photo, "jpeg")
    wanted = {"quantity": "diameter", "min": 6.5, "max": 6.7}
    review.pin((22.5, 10, 3), note="M6 clearance", requirement=wanted)
    review.pin((5, 5, 6), note=HOSTILE, attachment=person.upload(photo.getvalue(), "photo.jpg"))
    review.pin((8, 10, 6), kind="region", radius=3, note="1.10")
    review.pin((22.7, 10, 6), kind="edge", view=SECTION, note="-5 here;=1+1")
    review.pin((35, 5, 6), kind="arrow", to=(35, 5, 9))
    review.person.mark(kind="measure", a="edge:22.6,10,6", b="5,5,9")
    review.person.mark(kind="part", part="lid")
    review.person.submit(note="Please look")
    review.agent.read()
    review.agent.echo(submission=1, summary="Widen the hole")
    review.publish(review.files[1], "plate.step", summary="Wider hole", groups=[{"name": "Top", "parts": ["lid"]}])
    review.agent.marks()
    review.agent.mark(point=(30, 0, 3), note="Thin here", topic="risk")
    review.agent.reply(mark="A", text="Now Ø6.6", state="addressed")
    review.person.reply(mark="A", text="Fits", state="verified", version="v2")
    review.person.submit(note="Nearly there")
    review.person.approve(version="v2", note="Good to print")
    review.teammate.mark(point=(1, 1, 6), note=SECRET)
    review.teammate.reply(mark="B", text="Not needed now", state="withdrawn")
    taken_back = review.teammate.reply(mark="C", text=SECRET)["mark"]["thread"][-1]["id"]
    review.teammate.retract(mark="C", reply=taken_back)
    return review
