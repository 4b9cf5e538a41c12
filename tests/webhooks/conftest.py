import pytest

from tests.webhooks.receiver import Receiver


@pytest.fixture
def receivers():
    made = []

    def make():
        made.append(Receiver())
        return made[-1]

    yield make
    for receiver in made:
        receiver.close()


@pytest.fixture(scope="session")
def administrator(server):
    return server.rest("keeper", "--admin")


@pytest.fixture
def hook(administrator, review, receivers):
    """Adds a webhook for the review's project, and removes it before its receiver gives up the port."""
    review.publish()
    added = []

    def add(address, **fields):
        answer = administrator.add_webhook(address=address, **{"project": review.project} | fields)
        added.append(answer["webhook"]["id"])
        return answer

    yield add
    for webhook in administrator.webhooks()["webhooks"]:
        if webhook["id"] in added:
            administrator.remove_webhook(webhook=webhook["id"])
