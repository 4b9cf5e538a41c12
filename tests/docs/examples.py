"""What each shell example of the manual needs, by its `page.md#heading`.

An example is run from an empty folder, against a server with no projects. Its function here gets a `Stage` first, to
give it files and projects and to say what must come out. One that cannot run goes in `ONLY_PARSED`, with the reason.
"""

import io

import numpy as np
import trimesh
from PIL import Image

from tests import stl_builder

ONLY_PARSED = {
    "README.md#meshcue": "It sets this checkout up, and runs these tests.",
    "README.md#connect-an-agent": "It installs MeshCue, which tests/install does.",
    "CONTRIBUTING.md#set-up-and-check": "It runs these tests.",
    "running.md#installing": "tests/install installs in these ways.",
    "running.md#windows-and-macos": "It is for Windows.",
    "faults.md#method": "It runs a benchmark and tests.",
    "operating.md#with-compose": "It needs Docker. tests/scaled runs the file's commands.",
    "operating.md#without-containers": "It names other machines. tests/scaled runs such processes.",
    "operating.md#testing-it": "It runs tests.",
}
STAGED = {}


def example(*names):
    def register(prepare):
        STAGED.update(dict.fromkeys(names, prepare))
        return prepare

    return register


def three_versions(stage):
    return stage.publish("bracket", *stage.samples.plates)


@example("agents.md#the-loop")
def the_loop(stage):
    stage.give("bracket.step", stage.samples.plates[0])
    person = stage.reviewer("bracket")

    def review():
        stage.when(lambda: person.mark(point=(0, 0, 0), note="Wider"))
        sent = person.submit()["submission"]["id"]
        stage.when(lambda: person.status()["submissions"][0]["status"] == "echoed")
        person.submit(answers=sent, go_ahead=True)

    stage.meanwhile(review)
    stage.says = ["Wider", "Confirmed", '"addressed"']


@example("agents.md#with-nobody-to-review")
def unattended(stage):
    stage.give("chair.glb", trimesh.creation.box().export(file_type="glb"))
    stage.says = ['"profile": "web"']


@example("approvals.md#approvals")
def requesting_changes(stage):
    three_versions(stage)
    stage.as_person()
    stage.status, stage.says = 1, ['"state": "changes_requested"']


@example("approvals.md#in-ci")
def waiting_for_approval(stage):
    stage.give("bracket.step", stage.samples.plates[0])
    stage.meanwhile(lambda: stage.when(lambda: stage.reviewer("bracket").approve(version="v1", decision="approved")))
    stage.says = ['"state": "approved"']


@example("checks.md#checks")
def checking(stage):
    stage.give("bracket.stl", stl_builder.box())
    stage.publish("bracket", stage.samples.plates[0])
    stage.writes = ["report.xml"]


@example("history.md#reports")
def reporting(stage):
    three_versions(stage)
    stage.writes = ["bracket-v3-review.html", "issues.bcf"]


@example("history.md#bcf")
def declaring(stage):
    stage.give("bracket.stl", stl_builder.box())
    stage.publish("bracket", stage.folder / "bracket.stl")


@example("history.md#original-files")
def originals(stage):
    stage.publish("bracket", stage.samples.plates[0])
    Image.new("RGB", (4, 4), "brown").save(wood := io.BytesIO(), "PNG")
    stage.give("textures/wood.png", wood.getvalue())
    stage.give("chair.mtl", "newmtl wood\nmap_Kd textures/wood.png\n")
    stage.give("chair.obj", "mtllib chair.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl wood\nf 1/1 2/1 3/1\n")
    stage.publish("chair", stage.folder / "chair.obj", sidecars=["chair.mtl", "textures/wood.png"])
    stage.writes = ["wood.png"]


@example("history.md#project-archives")
def moving_a_project(stage):
    stage.publish("bracket", stage.samples.plates[0])
    stage.as_person()
    stage.replace("https://review.example", stage.server.url)
    stage.give("token", stage.server.local.token)
    stage.says = ["bracket-2026"]


@example("measuring.md#operations")
def measuring(stage):
    agent = stage.publish("p", stage.samples.knob_box)
    for x in (-7, 7):
        agent.mark(point=(x + 1, -7, 9))
    stage.writes = ["cut.dxf"]


@example("operating.md#backup", "operating.md#doctor", "operating.md#freeing-space")
def keeping(stage):
    stage.publish("bracket", stage.samples.plates[0])


@example("pictures.md#pictures")
def pictures(stage):
    agent = stage.publish("bracket", stage.samples.plates[0])
    stage.replace("3f9c2a71d04be856", agent.render()["picture"]["id"])


@example("source.md#an-openscad-design")
def openscad(stage):
    stage.give("box.scad", stage.printed("source.md#an-openscad-design", "openscad"))
    stage.says = ['"name": "v2"', '"watching": ["box.scad"]']


@example("source.md#a-build123d-script")
def script(stage):
    # In place of the page's script: build123d is no dependency of ours.
    stage.give("plate.py", f"import shutil\nshutil.copyfile({str(stage.samples.plates[0])!r}, 'plate.step')\n")
    stage.says = ['"format": "step"']


@example("source.md#fetching-source-and-branching")
def branching(stage):
    stage.give("box.scad", "cube(10);\n")
    stage.server.cli("open", "--project", "box", "box.scad", cwd=stage.folder)
    stage.writes = ["old/box.scad"]


@example("team.md#set-up")
def serving(stage):
    stage.own_data_folder()
    stage.says = ["http://127.0.0.2:"]


@example("team.md#behind-an-https-proxy")
def serving_behind_a_proxy(stage):
    stage.own_data_folder()
    stage.replace("--port 8765", "--port 0")
    stage.says = ['"public_url"']


@example("versions.md#scans")
def scanning(stage):
    stage.give("bracket.step", stage.samples.plates[0])
    # The plate without its hole, a little turned and moved.
    scan = trimesh.creation.box(bounds=np.array(stage.samples.plate_bounds)).subdivide_to_size(2)
    scan.apply_transform(trimesh.transformations.rotation_matrix(0.1, (0, 0, 1))).apply_translation((3, 1, 2))
    stage.give("scan.ply", scan.export(file_type="ply"))
    stage.says = ['"transform"', '"deviation"']


@example("webhooks.md#openclaw")
def waking_an_agent(stage):
    stage.publish("bracket", stage.samples.plates[0])
    stage.replace("http://127.0.0.1:18789", stage.receiver.url)
    stage.as_person()
    stage.env["HOOK_TOKEN"] = "hook-secret"


@example("webhooks.md#chat")
def telling_a_chat(stage):
    stage.as_person()
    stage.env["INCOMING_WEBHOOK_URL"] = f"{stage.receiver.url}/chat"
