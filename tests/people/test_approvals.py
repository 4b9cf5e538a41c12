import json


def test_a_guests_decision_is_shown_and_does_not_count(team, shared, guest):
    answer = guest.approve(project=shared, version="v1")
    assert (answer["state"], answer["yours_counts"]) == ("pending", False)
    assert answer["decisions"][0].items() >= {"author": "Workshop", "counts": False, "why_not": "guest"}.items()
    assert team.admin.status(project=shared)["submissions"][0]["counts"] is False
    guest.approve(project=shared, version="v1", decision="changes_requested")
    assert team.admin.approve(project=shared, version="v1")["state"] == "approved"


def test_a_request_lapses_when_its_author_can_no_longer_take_it_back_and_an_approval_stands(team, shared, colleague):
    member = {"project": shared, "member": colleague.name}
    team.admin.set_member(**member)
    colleague.approve(project=shared, version="v1", decision="changes_requested")
    assert team.admin.approval(project=shared)["state"] == "changes_requested"
    team.admin.set_member(**member, role="viewer")
    assert team.admin.approval(project=shared)["state"] == "pending"
    team.admin.remove_member(**member)
    assert team.admin.approval(project=shared)["decisions"][0]["why_not"] == "left"
    team.admin.set_member(**member)
    assert team.admin.approval(project=shared)["state"] == "changes_requested"
    colleague.approve(project=shared, version="v1")
    team.admin.remove_member(**member)
    assert team.admin.approval(project=shared)["state"] == "approved"


def test_a_report_says_which_decisions_do_not_count_today(team, shared, guest, colleague):
    team.admin.set_member(project=shared, member=colleague.name)
    for caller in (guest, colleague, team.admin):
        caller.approve(project=shared, version="v1", decision="changes_requested")
    team.admin.approve(project=shared, version="v1")
    team.admin.remove_member(project=shared, member=colleague.name)
    told = json.loads(guest.get(guest.report(project=shared, format="json")["download"]["url"]).body)
    assert [(each["counts"], each.get("why_not")) for each in told["approvals"]] == [
        *((False, why) for why in ("guest", "left", "replaced")),
        (True, None),
    ]
