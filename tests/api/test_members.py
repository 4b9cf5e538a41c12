import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from websockets.exceptions import ConnectionClosed

from tests.servers import Browser, eventually, next_event, refused


def member_named(admin, project, name):
    return next(member for member in admin.members(project=project)["members"] if member["name"] == name)


@pytest.fixture(scope="module")
def admin(server):
    return server.rest("administrator", "--admin")


def test_the_list_shows_who_invited_each_guest(review, admin):
    review.publish(agent_name="Gear bot")
    review.guest("Workshop")
    guest = member_named(admin, review.project, "Workshop")
    assert (guest["role"], guest["guest"]) == ("reviewer", True)
    assert guest["invited_by"] == "Gear bot (token designer of the server)"


def test_a_guest_made_a_viewer_can_no_longer_mark(review, admin):
    review.publish()
    guest = review.guest()
    guest.mark(project=review.project, point=(5, 5, 10))
    admin.set_member(
        project=review.project, member=member_named(admin, review.project, "Guest")["member"], role="viewer"
    )
    with refused("FORBIDDEN", 403, "you can only read"):
        guest.mark(project=review.project, point=(5, 5, 10))
    assert guest.status(project=review.project)["you"]["role"] == "viewer"


def test_a_guest_cannot_be_made_an_administrator(review, admin):
    review.publish()
    review.guest()
    with refused("INVALID_INPUT", saying="account"):
        admin.set_member(
            project=review.project, member=member_named(admin, review.project, "Guest")["member"], role="admin"
        )


def test_removing_a_guest_ends_their_socket_their_wait_their_jobs_and_their_downloads(review, admin):
    review.publish()
    guest, project = review.guest(), review.project
    picture = guest.render(project=project)["picture"]["url"]
    job = guest.json("POST", f"/projects/{project}/exports", "{}", {"Prefer": "respond-async"})["job"]["id"]
    assert guest.job(job=job, timeout=30)["job"]["status"] == "done"
    with guest.socket(project) as socket, ThreadPoolExecutor() as threads:
        waiting = threads.submit(guest.wait, project=project, timeout=40)
        eventually(lambda: review.agent.status()["present"])
        time.sleep(0.3)
        admin.remove_member(project=project, member=member_named(admin, project, "Guest")["member"])
        with refused("NOT_FOUND", 404):
            waiting.result(timeout=4)  # sooner than a wait looks by itself
        with pytest.raises(ConnectionClosed) as closed:
            [next_event(socket) for _ in range(3)]
    assert closed.value.rcvd.code == 4404
    assert guest.raw("GET", picture).status == 404
    with refused("NOT_FOUND", 404):
        guest.job(job=job)


def test_what_a_removed_guest_sent_stays(review, admin):
    review.publish()
    guest = review.guest("Workshop")
    guest.mark(project=review.project, point=(5, 5, 10), note="Thicker")
    guest.submit(project=review.project)
    admin.remove_member(project=review.project, member=member_named(admin, review.project, "Workshop")["member"])
    assert [(mark["author"], mark["note"]) for mark in review.agent.marks()["marks"]] == [("Workshop", "Thicker")]


def test_a_revoked_invite_admits_nobody_and_only_its_maker_or_an_administrator_revokes_it(review, admin, server):
    review.publish()
    url = review.agent.invite(name="Workshop")["url"]
    (invite,) = admin.members(project=review.project)["invites"]
    assert review.person.members()["invites"] == []
    with refused("NOT_FOUND"):
        review.person.revoke_invite(invite=invite["invite"])
    review.agent.revoke_invite(invite=invite["invite"])
    assert Browser(server).raw("GET", url).status == 410


def test_one_token_of_a_person_cannot_read_the_job_of_another(review, server):
    review.publish()
    job = review.person.rest.json("POST", f"/projects/{review.project}/exports", "{}", {"Prefer": "respond-async"})
    with refused("NOT_FOUND"):
        server.rest("reviewer", "--reviewer", "--project", "elsewhere").job(job=job["job"]["id"])


def test_a_read_only_token_with_the_owners_name_leaves_no_receipt(review, server):
    named = {"MeshCue-Owner": "gears"}
    review.agent.rest = review.agent.rest.having(named)
    review.publish()
    review.send()
    server.rest("onlooker", "--read-only").having(named).read(project=review.project)
    assert review.agent.status()["submissions"][0]["status"] == "waiting"
