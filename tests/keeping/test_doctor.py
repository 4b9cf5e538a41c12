"""Each fault is made, found, and then mended in the way that `doctor` says."""

import shlex
import subprocess
import zipfile

from tests.keeping import story
from tests.keeping.folders import findings, flip, keys, lasting, on_sqlite, refusal, source_key
from tests.servers import Rest
from tests.stl_builder import box


def harm_every_file(folder):
    """Every other one is lost, and the rest get one wrong bit."""
    needed = sorted(lasting(folder) - {source_key(story.photo())})
    for key in needed[::2]:
        (folder.home / "files" / key).unlink()
    for key in needed[1::2]:
        flip(folder.home / "files" / key)
    return dict.fromkeys(needed[::2], "missing") | dict.fromkeys(needed[1::2], "damaged")


def test_faulty_files_are_named_with_their_versions_and_mended_from_a_backup(told, copy):
    harmed = harm_every_file(copy)
    files = {file["key"]: file for file in findings(copy, status=1)["files"]["files"]}
    assert {key: file["fault"] for key, file in files.items()} == harmed
    sidecar = files[source_key(story.WEDGE_COLOURS)]
    assert (sidecar["name"], sidecar["versions"]) == ("wedge.mtl", {"cube": ["v1"]})
    assert copy.cli("restore", "--mend", told.backup) == {"mended": sorted(harmed), "faults": []}
    assert all(
        (copy.home / "files" / key).read_bytes() == (told.folder.home / "files" / key).read_bytes() for key in harmed
    )


def test_sending_the_same_files_again_mends_them(told, copy, tmp_path):
    originals = {"cube.stl": box(), "wedge.obj": story.WEDGE, "wedge.mtl": story.WEDGE_COLOURS}
    for number, (sha256,) in enumerate(copy.sql("SELECT sha256 FROM models3d_artifact WHERE format = 'step'")):
        originals[f"{number}.step"] = (copy.home / "files" / "sources" / sha256).read_bytes()
    for name, data in originals.items():
        (tmp_path / name).write_bytes(data)
    harm_every_file(copy)
    copy.start()
    agent, person = (Rest(copy, told.tokens[name]) for name in ("agent", "person"))
    # Through the client, which first offers each file by its hash alone.
    models = [tmp_path / name for name in originals if name != "wedge.mtl"]
    as_agent = {"MESHCUE_URL": copy.url, "MESHCUE_TOKEN": agent.token}
    assert copy.cli("precheck", *models, cwd=tmp_path, **as_agent)["verdict"] == "ok"
    agent.upload(story.CODE, "src/cube.scad")
    person.mark(project="cube", point=(0, 5, 5), part="cube", attachment=person.upload(story.photo(), "again.png"))
    assert {check["status"] for name, check in findings(copy).items() if name not in ("openscad", "disk")} == {"ok"}
    for key in keys(copy, "artifacts/*"):
        now, then = (zipfile.ZipFile(each.home / "files" / key).infolist() for each in (copy, told.folder))
        assert [array.CRC for array in now] == [array.CRC for array in then]


def test_a_damaged_database_is_restored_and_kept(told, copy):
    # A log that is left beside it could hold a newer copy of every page.
    for log in copy.home.glob("meshcue.sqlite3-*"):
        log.unlink()
    (copy.home / "meshcue.sqlite3").write_bytes(b"ruined" * 1000)
    assert "restore --replace" in findings(copy, status=1)["database"]["next"]
    assert "restore --replace" in refusal(copy, "serve")
    restored = copy.cli("restore", "--replace", told.backup)
    assert "Take away again" in restored["notices"][0]
    assert zipfile.ZipFile(restored["replaced"]).read("meshcue.sqlite3") == b"ruined" * 1000
    assert findings(copy)["files"]["status"] == "ok"


def test_the_files_of_a_lost_database_are_not_taken_for_garbage(told, copy):
    for path in copy.home.glob("meshcue.sqlite3*"):
        path.unlink()
    assert "restore BACKUP" in findings(copy, status=1)["database"]["next"]
    assert "restore BACKUP" in refusal(copy, "serve")
    assert "another database" in refusal(copy, "gc", "--now")
    assert lasting(copy) == lasting(told.folder)
    assert copy.cli("restore", told.backup)["restored"]


def test_faults_in_the_configuration_are_named(tmp_path):
    folder = on_sqlite(tmp_path / "data folder")
    assert "'ten'" in findings(folder, status=1, MESHCUE_WORKER_MIB="ten")["configuration"]["message"]
    assert "MESHCUE_S3_ENDPOINT" in findings(folder, status=1, MESHCUE_S3_BUCKET="b")["configuration"]["message"]
    (folder.home / "token").chmod(0o644)
    found = findings(folder, status=1, MESHCUE_OPENSCAD=str(tmp_path / "absent"))
    assert {name for name, check in found.items() if check["status"] == "fault"} == {"configuration", "openscad"}
    subprocess.run(shlex.split(found["configuration"]["next"].split("`")[1]), check=True)
    assert findings(folder)["database"]["status"] == "skipped"
    assert not (folder.home / "meshcue.sqlite3").exists()


def test_a_number_with_a_unit_or_out_of_range_is_refused_and_an_empty_one_is_not(tmp_path):
    folder = on_sqlite(tmp_path / "data folder")
    for name, value in {"MESHCUE_IMPORT_SECONDS": "10m", "MESHCUE_LEASE_SECONDS": "0"}.items():
        found = findings(folder, status=1, MESHCUE_WORKER_MIB="", **{name: value})
        assert found["configuration"]["message"] == f"{name} cannot be '{value}'."
