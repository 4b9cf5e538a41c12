"""Backups, `doctor` and `gc` with Postgres and a bucket."""

import io
import time

from models3d import store
from models3d.stores.bucket import Bucket
from tests.keeping import story
from tests.keeping.conftest import copy, told  # noqa: F401
from tests.keeping.folders import findings, on_sqlite, refusal, rows_in, source_key
from tests.keeping.test_gc import upload_during_removal
from tests.scaled.teams import Team
from tests.servers import Rest
from tests.stl_builder import box


def test_a_team_moves_to_postgres_and_a_bucket_whole_and_back(told, tmp_path, postgres, s3):  # noqa: F811
    with Team(tmp_path, DATABASE_URL=postgres.new_database(), **s3.new_settings()) as team:
        member = team.member()
        assert "signed out" in member.cli("restore", told.backup)["notices"][0]
        assert rows_in(member.cli("backup", tmp_path / "moved.zip")["backup"], tmp_path) == rows_in(
            told.backup, tmp_path
        )
        server = team.web()
        story.assert_whole(server, told.tokens, told.answers)
        assert "Stop every server" in refusal(member, "restore", "--replace", told.backup)

        agent, settings = Rest(server, told.tokens["agent"]), team.settings
        key = f"{settings['MESHCUE_S3_PREFIX']}/{source_key(box())}"
        s3.client().put_object(Bucket=s3.bucket, Key=key, Body=b"damaged")
        assert [file["name"] for file in findings(member, status=1)["files"]["files"]] == ["cube.stl"]
        agent.upload(box(), "cube.stl")
        agent.precheck(file=[agent.upload(box(77), "unused.stl")])
        member.cli("backup", tmp_path / "live.zip")
        server.stop()

        time.sleep(1)
        assert member.cli("gc", "--now")["rows"]["artifacts"] == 1
        assert findings(member)["files"]["status"] == "ok"
        assert "--replace" in refusal(member, "restore", told.backup)
        assert "another database" in refusal(member, "restore", told.backup, DATABASE_URL=postgres.new_database())
        assert member.cli("restore", "--replace", told.backup)["replaced"]
        assert member.sql("SELECT count(*) FROM reviews_version") == [(3,)]
    laptop = on_sqlite(tmp_path / "laptop")
    laptop.cli("restore", tmp_path / "live.zip")
    assert laptop.sql("SELECT count(*) FROM reviews_version") == [(4,)]
    assert findings(laptop)["files"]["status"] == "ok"


def test_a_move_within_one_folder_retires_sqlite_and_reuses_no_id(copy, tmp_path, postgres):  # noqa: F811
    copy.sql("UPDATE sqlite_sequence SET seq = 500 WHERE name = 'reviews_token'")
    copy.sql("UPDATE models3d_part SET name = %s, details = %s", "a\0b", '{"path": "a\\u0000b"}')
    backup = copy.cli("backup", tmp_path)["backup"]
    copy.env["DATABASE_URL"] = postgres.new_database()
    copy.cli("restore", backup)
    copy.cli("token", "--name", "next")
    assert copy.sql("SELECT max(id) FROM reviews_token") == [(501,)]
    assert copy.sql("SELECT DISTINCT name, details FROM models3d_part") == [("a\ufffdb", {"path": "a\ufffdb"})]
    assert "set DATABASE_URL" in refusal(copy, "gc", DATABASE_URL="")


def test_doctor_names_a_queue_without_a_worker(team):
    team.worker("--queue", "imports")
    assert findings(team.member(), status=1)["workers"]["message"] == "No worker serves interactive."


def test_bytes_that_are_uploaded_again_as_they_leave_the_bucket_stay(tmp_path, monkeypatch, s3):
    for name, value in (s3.new_settings() | {"MESHCUE_HOME": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "meshcue.settings")
    store.put_source(io.BytesIO(b"old"))
    key = upload_during_removal(monkeypatch, Bucket, time.time() + 60)
    assert store.open_stored(key).read() == b"old"
    assert [file.key for file in store.listing()] == [key]
