import io
import os
import re
import threading
import time

import pytest
from filelock import FileLock

from models3d import store
from models3d.stores.folder import Folder
from tests.history.inside import in_django
from tests.keeping import story
from tests.keeping.folders import age, keys, lasting, refusal, source_key
from tests.servers import Rest
from tests.stl_builder import box


def test_gc_removes_a_deleted_projects_files_and_spares_the_shared_and_the_unknown(told, copy):
    copy.start()
    agent, admin = (Rest(copy, told.tokens[name]) for name in ("agent", "admin"))
    before = keys(copy, "[als]*/*")
    agent.open(project="doomed", file=[agent.upload(box(), "shared.stl"), agent.upload(box(33), "own.stl")])
    agent.export(project="doomed", format="stl")
    admin.delete_project(project="doomed", confirm="doomed")
    strangers = {"holograms/a", "sources/notes.txt"}
    (copy.home / "files" / "holograms").mkdir()
    for key in strangers:
        (copy.home / "files" / key).write_text("someone's")
    assert copy.cli("gc")["files"] == 0
    assert "meshcue stop" in refusal(copy, "gc", "--now")

    age(copy, 2)
    everything = keys(copy)
    planned = copy.cli("gc", "--dry-run")
    assert keys(copy) == everything
    assert copy.cli("gc") == planned | {"dry_run": False}
    assert (planned["files"], planned["unknown"]["files"]) == (len(everything - keys(copy)), 2)
    # A picture is kept as MeshCue wrote it anew, and its upload is not.
    assert keys(copy) == (before | strangers) - {source_key(story.photo())}
    story.assert_whole(copy, told.tokens, told.answers)


def test_every_stored_file_that_any_row_names_is_spared(copy):
    """By brute force, so that it fails for a new kind of reference that `gc` does not know."""
    before = lasting(copy)
    assert copy.cli("gc", "--now")["rows"]["uploads"]
    passing = ("models3d_job", "reviews_receipt")
    tables = [
        name for (name,) in copy.sql("SELECT name FROM sqlite_master WHERE type = 'table'") if name not in passing
    ]
    named = set(re.findall("[0-9a-f]{64}", repr([copy.sql(f"SELECT * FROM {table}") for table in tables])))
    assert lasting(copy) == {key for key in before if re.search("[0-9a-f]{64}", key)[0] in named}


def test_what_is_sent_or_reused_again_is_spared_until_it_is_published(told, copy):
    agent = Rest(copy.start(), told.tokens["agent"])
    by_hash, in_use = box(41), box(42)
    ids = [agent.upload(data, "box.stl") for data in (by_hash, in_use)]
    agent.precheck(file=ids[1:])
    age(copy, 2)
    agent.json("POST", f"/uploads?name=box.stl&sha256={source_key(by_hash).removeprefix('sources/')}")
    agent.precheck(file=ids[1:])
    assert "artifacts" not in copy.cli("gc")["rows"]
    assert {source_key(by_hash), source_key(in_use)} <= keys(copy)
    assert agent.open(project="late", file=ids[:1])["active"] == "v1"


def test_gc_waits_for_a_backup(copy):
    age(copy, 2)
    before = keys(copy)
    with FileLock(copy.home / "keeping.lock"):
        collecting = copy.spawn("gc")
        told_first = copy.cli("token", "--name", "slower than gc")
        assert (collecting.poll(), keys(copy), bool(told_first)) == (None, before, True)
    collecting.communicate(timeout=60)
    assert keys(copy) < before


def _keep_up(home):
    from meshcue.keeping import upkeep

    upkeep.run_once()


def test_the_server_clears_out_by_itself_but_only_what_is_old(copy):
    times = {
        "models3d_job": "ended",
        "reviews_receipt": "created",
        "reviews_invite": "expires",
        "django_session": "expire_date",
        "models3d_upload": "created",
    }
    copy.sql(
        "INSERT INTO reviews_receipt (caller, key, request, answer, created) VALUES ('', '', '', '{}', datetime())"
    )
    (copy.home / "files" / "checks").mkdir(exist_ok=True)
    (copy.home / "files" / "checks" / "report").write_text("[]")
    age(copy, 6)
    before = keys(copy)
    in_django(copy.home, _keep_up)
    assert keys(copy) == before
    assert all(copy.sql(f"SELECT 1 FROM {table}") for table in times)

    age(copy, 31)
    for table, column in times.items():
        copy.sql(f"UPDATE {table} SET {column} = '2020-01-01 00:00:00'")
    in_django(copy.home, _keep_up)
    assert not any(copy.sql(f"SELECT 1 FROM {table}") for table in times)
    assert keys(copy) == {key for key in before if key[0] in "als"} - {source_key(story.photo())}


def test_a_file_of_an_unlisted_kind_cannot_be_stored(tmp_path, monkeypatch):
    monkeypatch.setenv("MESHCUE_HOME", str(tmp_path))
    with pytest.raises(ValueError, match="kinds"), store.writing("holograms/a"):
        pass


def upload_during_removal(monkeypatch, backend, since):
    """Stores old bytes again just after `delete_unused` has found them old."""
    key, delete = source_key(b"old"), backend.delete
    upload = threading.Thread(target=store.put_source, args=[io.BytesIO(b"old")])

    def delete_late(self, deleted):
        if deleted == key and not upload.ident:
            upload.start()
            upload.join(1)
        delete(self, deleted)

    monkeypatch.setattr(backend, "delete", delete_late)
    assert store.delete_unused(key, since)
    upload.join()
    return key


def test_bytes_that_are_uploaded_again_as_they_are_removed_stay(tmp_path, monkeypatch):
    monkeypatch.setenv("MESHCUE_HOME", str(tmp_path))
    os.utime(store.path(store.source_key(store.put_source(io.BytesIO(b"old")).sha256)), (0, 0))
    key = upload_during_removal(monkeypatch, Folder, time.time() - 3600)
    assert store.path(key).read_bytes() == b"old"
    assert not store.delete_unused(key, time.time() - 3600)
