import hashlib
import itertools
import resource
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.history.inside import in_django
from tests.keeping import story
from tests.keeping.folders import age, findings, flip, keys, lasting, on_sqlite, refusal, rewritten, rows_in, source_key
from tests.servers import BIN, Rest, Server, eventually
from tests.stl_builder import box


def test_a_restored_folder_is_the_same_in_every_row_and_answer(told, tmp_path):
    assert told.backup.stat().st_mode & 0o777 == 0o600
    server = on_sqlite(tmp_path / "new", Server)
    assert server.cli("restore", told.backup)["projects"] == 2
    assert lasting(server) == lasting(told.folder)
    for name in ("secret_key", "token"):
        assert (server.home / name).read_text() == (told.folder.home / name).read_text()
    assert rows_in(server.cli("backup", tmp_path)["backup"], tmp_path) == rows_in(told.backup, tmp_path)
    server.start()
    try:
        story.assert_whole(server, told.tokens, told.answers)
        assert "meshcue stop" in refusal(server, "restore", "--replace", told.backup)
    finally:
        server.stop()


def test_a_backup_beside_publishing_and_gc_holds_all_that_was_acknowledged(told, copy, tmp_path):
    agent, done, enough = Rest(copy.start(), told.tokens["agent"]), [], threading.Event()

    def publish():
        for size in itertools.takewhile(lambda _: not enough.is_set(), range(20, 2000)):
            done.append(agent.open(project="busy", file=[agent.upload(box(size), "box.stl")])["version"]["name"])

    age(copy, 2)
    with ThreadPoolExecutor() as threads:
        publishing = threads.submit(publish)
        try:
            acknowledged = set(eventually(lambda: list(done), 60))
            collecting = threads.submit(copy.cli, "gc")
            copy.cli("backup", tmp_path / "busy.zip")
            collecting.result()
        finally:
            enough.set()
        publishing.result()
    restored = on_sqlite(tmp_path / "new")
    restored.cli("restore", tmp_path / "busy.zip")
    assert acknowledged <= {name for (name,) in restored.sql("SELECT name FROM reviews_version")}
    assert findings(restored)["files"]["status"] == "ok"


def _changed_file(manifest, members):
    members[f"files/{source_key(story.CODE)}"] += b" "


def _stray_path(manifest, members):
    members["files/sources/../../token"] = b""
    manifest["members"]["files/sources/../../token"] = hashlib.sha256().hexdigest()


@pytest.mark.parametrize(
    ("change", "saying"),
    [
        (_changed_file, "does not match its hash"),
        (lambda manifest, members: members.pop("meshcue.sqlite3"), "lacks meshcue.sqlite3"),
        (_stray_path, "would not store"),
        (lambda manifest, members: manifest.update(format_version=2, members=None), "newer MeshCue"),
        (None, "cut short"),
    ],
)
def test_a_faulty_backup_is_refused_before_anything_is_touched(told, copy, tmp_path, change, saying):
    faulty = tmp_path / "faulty.zip"
    rewritten(told.backup, faulty, change) if change else faulty.write_bytes(told.backup.read_bytes()[:-100])
    before = copy.database_bytes(), keys(copy)
    assert saying in refusal(copy, "restore", "--replace", faulty)
    assert (copy.database_bytes(), keys(copy)) == before


def test_data_is_replaced_only_when_asked_and_is_then_kept(told, copy, tmp_path):
    copy.sql("UPDATE reviews_project SET title = 'Later' WHERE slug = 'cube'")
    assert "--replace" in refusal(copy, "restore", told.backup)
    kept = copy.cli("restore", "--replace", told.backup)["replaced"]
    assert not copy.sql("SELECT 1 FROM reviews_project WHERE title = 'Later'")
    other = on_sqlite(tmp_path / "other")
    other.cli("restore", kept)
    assert other.sql("SELECT 1 FROM reviews_project WHERE title = 'Later'")
    assert lasting(other) == lasting(told.folder)


def test_a_backup_that_runs_out_of_room_leaves_nothing(copy, tmp_path):
    (copy.home / "files" / source_key(b"large")).write_bytes(bytes(3 << 20))
    (folder := tmp_path / "backups").mkdir()
    ended = subprocess.run(
        [BIN / "meshcue", "backup", folder],
        env=copy.env,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (2 << 20, 2 << 20)),
    )
    assert (ended.returncode, "could not be written" in ended.stdout) == (1, True)
    assert not list(folder.iterdir())


def test_a_backup_is_never_overwritten_nor_taken_of_nothing(told, tmp_path):
    assert "exists already" in refusal(told.folder, "backup", told.backup)
    assert "holds no database" in refusal(on_sqlite(tmp_path / "mistyped"), "backup", tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_backup_of_damaged_data_is_written_and_says_so(copy, tmp_path):
    flip(copy.home / "files" / source_key(story.CODE))
    (copy.home / "files" / source_key(box())).unlink()
    answer = copy.cli("backup", tmp_path / "backup.zip", status=1)
    assert {(file["name"], file["fault"]) for file in answer["faults"]} == {
        ("src/cube.scad", "damaged"),
        ("cube.stl", "missing"),
    }
    assert copy.cli("restore", "--check", tmp_path / "backup.zip")["projects"] == 2


def _make_first_release(home):
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    state = MigrationExecutor(connection).migrate([("reviews", "0001_initial")])
    state.apps.get_model("reviews", "Project").objects.create(slug="old", title="Old")
    home.write("release", "0.0.1")


def test_an_older_database_is_backed_up_before_migrating_and_restores_through_the_migrations(tmp_path):
    old, new = on_sqlite(tmp_path / "old"), on_sqlite(tmp_path / "new")
    in_django(old.home, _make_first_release)
    applied = old.sql("SELECT app, name FROM django_migrations")
    old.cli("backup", tmp_path / "old.zip")
    assert old.sql("SELECT app, name FROM django_migrations") == applied
    assert new.cli("restore", tmp_path / "old.zip")["release"] == "0.0.1"
    assert findings(new)["database"]["status"] == "ok"
    assert new.sql("SELECT title, archived FROM reviews_project") == [("Old", 0)]

    old.cli("token", "--name", "upgraded")
    (before,) = (old.home / "backups").iterdir()
    assert rows_in(before, tmp_path) == rows_in(tmp_path / "old.zip", tmp_path)
    assert b'"release": "0.0.1"' in zipfile.ZipFile(before).read("manifest.json")
    old.cli("restore", "--replace", before)
    assert not old.sql("SELECT 1 FROM reviews_token")


def _sign_in_to_first_release(home):
    from django.conf import settings
    from django.contrib.auth.base_user import AbstractBaseUser
    from django.contrib.sessions.backends.db import SessionStore
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor

    state = MigrationExecutor(connection).migrate([("reviews", "0001_initial"), ("sessions", "0001_initial")])
    guest = state.apps.get_model("reviews", "Person").objects.create(username="guest", name="Workshop", password="!")
    session = SessionStore()
    session["_auth_user_id"], session["_auth_user_backend"] = str(guest.pk), "django.contrib.auth.backends.ModelBackend"
    session["_auth_user_hash"] = AbstractBaseUser._get_session_auth_hash(guest)
    session.create()
    return f"{settings.SESSION_COOKIE_NAME}={session.session_key}"


def test_a_guest_stays_signed_in_through_the_migrations(tmp_path):
    server = on_sqlite(tmp_path / "old", Server)
    cookie = in_django(server.home, _sign_in_to_first_release)
    server.start()
    try:
        assert Rest(server, Cookie=cookie).inspect()["caller"]["name"] == "Workshop"
    finally:
        server.stop()


def test_a_newer_databases_backup_is_refused(copy, tmp_path):
    copy.sql("INSERT INTO django_migrations (app, name, applied) VALUES ('reviews', '9999', '2099-01-01')")
    assert "newer MeshCue" in refusal(copy, "restore", "--check", copy.cli("backup", tmp_path)["backup"])
