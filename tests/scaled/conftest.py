from types import SimpleNamespace

import pytest

from tests.scaled.teams import Team, at_once, through


@pytest.fixture
def team(tmp_path, postgres, redis):
    """Nothing runs yet. Its files are in a shared folder."""
    services = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url}
    with Team(tmp_path, MESHCUE_FILES=str(tmp_path / "files"), **services) as made:
        yield made


@pytest.fixture(scope="session")
def stack(tmp_path_factory, postgres, redis, s3):
    """Two web processes and a worker, with files in S3. They start at once on an empty database."""
    services = {"DATABASE_URL": postgres.new_database(), "REDIS_URL": redis.url, **s3.new_settings()}
    with Team(tmp_path_factory.mktemp("team"), **services) as team:
        first, second, worker = at_once(team.web, team.web, team.worker)
        agent, person = first.rest("designer"), second.rest("reviewer", "--reviewer")
        yield SimpleNamespace(
            team=team,
            first=first,
            second=second,
            worker=worker,
            agent=agent,
            person=person,
            agents=[agent, through(second, agent)],
            people=[through(first, person), person],
        )
