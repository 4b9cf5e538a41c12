import hashlib
import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from models3d.geometry.artifact import read_artifact, write_artifact
from tests import stl_builder
from tests.conftest import InProject
from tests.history.conftest import SECRET, fetch
from tests.history.inside import in_django
from tests.servers import refused


class Archive:
    """Unpacked, to be changed and packed again with the right hashes."""

    def __init__(self, data):
        packed = zipfile.ZipFile(io.BytesIO(data))
        self.files = {name: packed.read(name) for name in packed.namelist()}
        self.manifest, self.records = (json.loads(self.files.pop(name)) for name in ("manifest.json", "project.json"))

    def add(self, data):
        sha256 = hashlib.sha256(data).hexdigest()
        self.files[f"files/{sha256}"] = data
        return sha256

    def change_mesh(self, change):
        row = self.records["artifacts"][0]
        scene, written = read_artifact(io.BytesIO(self.files[f"files/{row['mesh']}"])), io.BytesIO()
        write_artifact(replace(scene, meshes=[change(scene.meshes[0])]), written)
        row["mesh"] = self.add(written.getvalue())

    def packed(self):
        text, output = json.dumps(self.records).encode(), io.BytesIO()
        manifest = self.manifest | {"records_sha256": hashlib.sha256(text).hexdigest()}
        with zipfile.ZipFile(output, "w") as archive:
            for name, data in ({"manifest.json": json.dumps(manifest), "project.json": text} | self.files).items():
                archive.writestr(name, data)
        return output.getvalue()


@pytest.fixture(scope="module")
def exported(story):
    return fetch(story.admin.rest, story.admin.export_project())


@pytest.fixture(scope="module")
def keeper(other_server):
    return other_server.rest("keeper", "--admin")


def take_in(rest, data, name):
    return rest.import_project(file=[rest.upload(data, "project.zip")], name=name)


def comparable(records):
    """With each id replaced by its row's place in its list."""
    leads_to = {"author": "people", "mark": "marks", "supersedes": "marks", "artifact": "artifacts"}
    leads_to |= dict.fromkeys(("version", "parent", "active", "verified_on"), "versions")
    leads_to |= dict.fromkeys(("submission", "answers"), "submissions")
    places = {name: {row["id"]: place for place, row in enumerate(rows)} for name, rows in records.items()}
    for rows in records.values():
        for row in rows:
            row |= {field: places[leads_to[field]].get(row[field]) for field in leads_to.keys() & row} | {"id": None}
            for field, name in (("reply", "replies"), ("approval", "approvals")):
                if "details" in row:
                    row["details"] |= {field: places[name].get(row["details"].get(field)), "counts": None}
            for frozen in row.get("frozen_replies", ()):
                frozen["id"] = places["replies"][frozen["id"]]
    return records


def test_a_project_arrives_whole_on_another_server(story, exported, keeper):
    answer = keeper.import_project(file=[keeper.upload(exported, "story.zip")])
    assert (answer["project"], answer["version_count"], answer["mark_count"]) == ("told-story", 2, 8)
    assert [notice["code"] for notice in answer["notices"]] == ["APPROVALS_IMPORTED"]
    copy = InProject(keeper, answer["project"])
    sent, again = Archive(exported), Archive(fetch(keeper, copy.export_project()))
    assert again.records["events"].pop()["kind"] == "imported"
    assert (comparable(again.records), again.files) == (comparable(sent.records), sent.files)
    assert all(sent.records[name] for name in ("sources", "replies", "placements", "approvals", "events"))
    for version in ("v1", "v2"):
        here, there = (
            [
                mark | {"thread": None, "attachment": None}
                for mark in each.marks(version=version, geometry=True)["marks"]
            ]
            for each in (story.admin, copy)
        )
        assert here == there
    assert copy.read(submission=1)["submission"]["marks"][0]["note"] == "M6 clearance"
    assert fetch(keeper, copy.original(version="v1")) == story.files[0]
    approval = copy.approval(version="v2")
    assert (approval["state"], approval["decisions"][0]["why_not"]) == ("pending", "imported")
    assert "stale" not in approval["decisions"][0]
    assert [member["name"] for member in copy.members()["members"]] in ([], ["keeper"])
    assert copy.mark(point=(1, 1, 6))["mark"]["label"] == "I"
    with refused("CONFLICT", saying="Give another `name`"):
        keeper.import_project(file=[keeper.upload(exported, "story.zip")])


def test_a_project_with_no_version_has_nothing_to_export(server, administrator, project):
    server.rest("early", "--project", project)
    with refused("NOT_FOUND", saying="no version yet"):
        administrator.export_project(project=project)


def test_no_draft_or_credential_leaves(story, exported):
    text = json.dumps(Archive(exported).records)
    assert not [word for word in (SECRET, "token:", "person:", "password", "digest") if word in text]


def test_a_teams_own_profile_travels_as_its_limits(review, administrator, keeper):
    review.publish()
    administrator.save_profile(name=review.project, base="print", limits={"triangles": 7})
    review.agent.gate(profile=review.project, limits={"GEO-004": "off"})
    take_in(keeper, fetch(administrator, administrator.export_project(project=review.project)), review.project)
    gate = keeper.gate(project=review.project)
    assert (gate["profile"], gate["limits"]) == ("print", {"triangles": 7, "GEO-004": "off"})


def test_sent_parameters_travel_and_a_preview_of_unsent_ones_does_not(review, administrator, keeper):
    upload, parameters = review.agent.rest.upload, [{"name": "size", "value": 10}]
    build = {"program": "OpenSCAD", "models": ["box.stl"], "parameters": parameters}
    made = {"source": [upload(b"size = 10;", "box.scad")], "build": build}
    review.publish(**made)
    review.person.propose(version="v1", values={"size": 12})
    review.person.submit()
    trial = review.teammate.propose(version="v1", values={"size": 99})["proposal"]["id"]
    review.publish(stl_builder.box(99), preview=trial, **made)
    review.publish(stl_builder.box(12), autosave=True, **made)
    data = fetch(administrator, administrator.export_project(project=review.project))
    records = Archive(data).records
    assert ([row["name"] for row in records["versions"]], len(records["artifacts"])) == (["v1", "v2"], 2)
    assert [row["kind"] for row in records["drafts"]] == ["save"]
    take_in(keeper, data, review.project)
    proposed = [{"name": "size", "value": 12, "was": 10}]
    assert keeper.read(project=review.project)["submission"]["parameters"] == proposed
    for reader, told in ((review.person.rest, proposed), (review.guest(), None)):
        report = json.loads(fetch(reader, reader.report(project=review.project, format="json")))
        assert (len(report["versions"]), report["submissions"][0].get("parameters")) == (2, told)


def test_several_files_with_sidecars_travel(review, administrator, keeper):
    upload, sheet = review.agent.rest.upload, b"mtllib ../red.mtl\nv 0 0 0\nv 9 0 0\nv 0 9 0\nusemtl red\nf 1 2 3\n"
    files = [upload(stl_builder.box(), "parts/box.stl"), upload(sheet, "parts/sheet.obj")]
    review.agent.open(file=files, sidecars=[upload(b"newmtl red\nKd 1 0 0\n", "red.mtl")])
    review.agent.mark(point=(1, 1, 0), file="sheet.obj")
    data = fetch(administrator, administrator.export_project(project=review.project))
    assert take_in(keeper, data, review.project)["notices"] == []
    copy = InProject(keeper, review.project)
    assert (copy.marks(), copy.original()["files"]) == (review.agent.marks(), review.agent.original()["files"])


def reversed_triangles(mesh):
    return replace(mesh, triangles=mesh.triangles[::-1], triangle_faces=mesh.triangle_faces[::-1])


def test_marks_keep_their_triangles_where_this_server_meshes_differently(story, exported, keeper, project):
    archive = Archive(exported)
    hole, count = archive.records["marks"][0], story.agent.describe(version="v1")["model"]["triangles"]
    archive.change_mesh(reversed_triangles)
    archive.records |= {"marks": [hole | {"submission": None}], "placements": [], "submissions": [], "replies": []}
    archive.records |= {"approvals": [], "events": []}
    face = hole["anchors"][0]["face"] = count - 1 - hole["anchors"][0]["face"]
    assert [notice["code"] for notice in take_in(keeper, archive.packed(), project)["notices"]] == ["MESH_FROM_ARCHIVE"]
    anchor = {"part_id": 0, "face": face, "barycentric": hole["anchors"][0]["barycentric"], "version": "v1"}
    assert keeper.mark(project=project, **anchor)["mark"]["point"] == hole["anchors"][0]["point"]
    assert keeper.marks(project=project, version="v2")["marks"][0]["feature"]["diameter"] == 6.6
    # Whoever publishes the same file gets this server's own reading.
    assert not keeper.open(project=f"{project}-own", file=[keeper.upload(story.files[0], "plate.step")])["notices"]
    assert keeper.mark(project=f"{project}-own", **anchor)["mark"]["point"] != hole["anchors"][0]["point"]


def first(name, **changes):
    return lambda archive: archive.records[name][0].update(changes)


def original_of(archive):
    return f"files/{archive.records['artifacts'][0]['sha256']}"


HARMS = {
    "does not match its hash": lambda archive: archive.files.update({original_of(archive): b"other"}),
    "it lacks files/": lambda archive: archive.files.pop(original_of(archive)),
    "is not of the model": lambda each: each.change_mesh(lambda mesh: replace(mesh, vertices=mesh.vertices * 1.2)),
    "is not laid out": lambda each: each.change_mesh(lambda mesh: replace(mesh, normals=np.zeros((1, 3), "f4"))),
    "a mesh cannot be read": lambda archive: archive.records["artifacts"][0].update(mesh=archive.add(b"PK")),
    "mark A does not lie on its model": lambda archive: archive.change_mesh(reversed_triangles),
    "is not image/jpeg": lambda each: each.records["marks"][1]["attachment"].update(sha256=each.add(b"<svg/>")),
    "older than its parent": lambda archive: first("versions", parent=archive.records["versions"][1]["id"])(archive),
    "`version` of one of its marks": first("marks", version=2**40),
    "contradict each other": first("marks", number=2),
    "marks.0.state": first("marks", state="unsent"),
    "approvals.0.counts": first("approvals", counts=True),
    "NUL character": first("replies", text="a\0b"),
    "leads out of its folder": first("sources", main="", files={"../x.py": "0" * 64}),
    "an event lacks": first("events", kind="edited", details={}),
    "numbered wrongly": first("files", first_part_id=3),
}


@pytest.mark.parametrize("saying", HARMS)
def test_a_damaged_archive_leaves_nothing(exported, administrator, project, saying):
    """On the server that it came from, which has all of its files already."""
    archive = Archive(exported)
    HARMS[saying](archive)
    with refused("INVALID_INPUT", saying=saying):
        take_in(administrator, archive.packed(), project)
    with refused("NOT_FOUND"):
        administrator.status(project=project)


def test_what_is_no_archive_or_too_new_or_too_large_says_so(exported, administrator, outsider, project):
    with refused("INVALID_INPUT", saying="not a MeshCue project archive"):
        take_in(administrator, stl_builder.box(), project)
    with refused("MODEL_FORMAT", saying="cut off"):
        take_in(administrator, exported[:-200], project)
    with refused("FORBIDDEN"):
        take_in(outsider, exported, project)
    newer = Archive(exported)
    newer.manifest["format_version"] += 1
    with refused("SERVER_RELEASE", saying="newer MeshCue"):
        take_in(administrator, newer.packed(), project)
    swollen = io.BytesIO()
    with zipfile.ZipFile(swollen, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("manifest.json", json.dumps(Archive(exported).manifest))
        archive.writestr("project.json", bytes(129 << 20))
    with refused("MODEL_LIMIT", saying="128 MiB"):
        take_in(administrator, swollen.getvalue(), project)


def test_the_command_line_takes_and_writes_paths(story, server, tmp_path, project):
    given = {"cwd": tmp_path, "MESHCUE_URL": server.url, "MESHCUE_TOKEN": story.admin.rest.token}
    path = server.cli("export_project", "--project", story.project, **given)["download"]["path"]
    assert path == str(tmp_path / "told-story.meshcue.zip")
    assert server.cli("import_project", path, "--name", project, **given)["project"] == project


def undecided(home):
    from django.apps import apps

    from reviews.history.archive import rows, tables

    carried = {table.model: table for table in (tables.PROJECT, *tables.OWNED)}
    models = [model for app in ("reviews", "models3d") for model in apps.get_app_config(app).get_models()]
    found = {model._meta.label for model in models if model not in {*carried, *tables.SHARED}} ^ tables.LEFT_OUT.keys()
    for model, table in carried.items():
        fields = {field.name for field in (*model._meta.fields, *model._meta.many_to_many)} - {"project"}
        decided = {*table.row.model_fields, *table.left_out, *table.on_import}
        found |= {f"{model._meta.label}.{name}" for name in fields ^ decided}
    return found | ({table.name for table in carried.values()} - rows.Records.model_fields.keys())


def test_every_model_and_field_is_carried_or_left_out_for_a_reason(tmp_path):
    assert in_django(tmp_path, undecided) == set(), "Decide in reviews/history/archive/tables.py and rows.py"
