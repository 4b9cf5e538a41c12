"""A signed address ends with any of the access that its caller had."""

from tests.stl_builder import box


def status(team, url):
    return team.visitor().raw("GET", url).status


def test_a_demotion_ends_it(team, shared, colleague):
    team.admin.set_member(project=shared, member=colleague.name, role="admin")
    url = colleague.export_project(project=shared)["download"]["url"]
    assert status(team, url) == 200
    team.admin.set_member(project=shared, member=colleague.name, role="reviewer")
    assert status(team, url) == 404


def test_a_promotion_does_not(team, shared, colleague):
    team.admin.set_member(project=shared, member=colleague.name, role="viewer")
    url = colleague.original(project=shared)["download"]["url"]
    team.admin.set_member(project=shared, member=colleague.name, role="reviewer")
    assert status(team, url) == 200


def test_hiding_the_source_from_guests_ends_theirs(team, shared, guest):
    upload = team.admin.upload
    team.admin.open(project=shared, file=[upload(box(12), "box.stl")], source=[upload(b"cube(12);", "box.scad")])
    team.admin.edit_project(project=shared, guests_see_source=True)
    url = guest.source(project=shared, links=True)["files"][0]["url"]
    assert status(team, url) == 200
    team.admin.edit_project(project=shared, guests_see_source=False)
    assert status(team, url) == 404
