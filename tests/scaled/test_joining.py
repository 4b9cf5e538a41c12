"""A process that does not share the team's settings is refused before it can store anything."""

import pytest

from tests.scaled.teams import Team, publish
from tests.servers import Folder, refused
from tests.services import free_ports


def refusal(member, *words):
    error = member.cli(*words, status=1)["error"]
    return f"{error['message']} {error['next']}"


@pytest.mark.parametrize("words", [("serve", "--port", 0), ("worker",)])
def test_other_files_or_another_key_are_refused(team, postgres, words):
    team.member().cli("token", "--name", "first")
    assert "MESHCUE_FILES" in refusal(team.member(MESHCUE_FILES=""), *words)
    assert "MESHCUE_SECRET_KEY" in refusal(team.member(MESHCUE_SECRET_KEY="another" * 10), *words)
    assert "another database" in refusal(team.member(DATABASE_URL=postgres.new_database()), *words)


def test_the_key_can_be_replaced_on_purpose(team):
    team.member().cli("token", "--name", "first")
    team.member(MESHCUE_SECRET_KEY="another" * 10, MESHCUE_REPLACE_SECRET_KEY="1").cli("token", "--name", "second")
    assert "another secret key" in refusal(team.member(), "token", "--name", "third")


def test_a_new_local_token_ends_that_folders_old_one_alone(team):
    renewed, other = team.web(), team.web()
    old = renewed.local
    renewed.stop()
    (renewed.home / "token").unlink()
    assert renewed.start().local.inspect()
    assert other.local.inspect()
    with refused("UNAUTHENTICATED"):
        old.inspect()


def test_another_programs_database_is_left_alone(team):
    member = team.member()
    member.sql("CREATE TABLE orders (id integer)")
    assert "another program" in refusal(member, "serve")


def test_a_service_that_cannot_be_used_is_named(team, s3):
    (port,) = free_ports(1)
    assert "DATABASE_URL" in refusal(team.member(DATABASE_URL=f"postgres://a:b@127.0.0.1:{port}/c"), "serve")
    assert "REDIS_URL" in refusal(team.member(REDIS_URL=f"redis://127.0.0.1:{port}"), "worker")
    for wrong in ({"MESHCUE_S3_SECRET_KEY": "wrong"}, {"MESHCUE_S3_ENDPOINT": ""}):
        assert "MESHCUE_S3_" in refusal(team.member(**s3.new_settings() | wrong), "serve")


def test_a_laptops_folder_is_not_served_from_an_empty_bucket(tmp_path, s3):
    Folder(tmp_path, DATABASE_URL="").cli("token", "--name", "first")
    assert "files are not in" in refusal(Folder(tmp_path, DATABASE_URL="", **s3.new_settings()), "serve")


def test_redis_alone_serves_one_data_folder(tmp_path, redis):
    with Team(tmp_path, DATABASE_URL="", REDIS_URL=redis.url) as team:
        server = team.web()
        team.worker("--home", server.home)
        assert publish(server.local, "small")["active"] == "v1"
