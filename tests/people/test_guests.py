from tests.servers import refused


def test_neither_an_agent_nor_a_guest_passes_for_an_account_holder(team, shared):
    agent, guest = team.admin.make_token("helper"), team.visitor()
    agent.open(project=shared, agent_name="Chief")
    assert agent.mark(project=shared, point=[5, 5, 10])["mark"]["author"] == "Chief (agent)"
    guest.join(agent.invite(project=shared)["url"], "\u0421HIEF")
    assert guest.submit(project=shared, note="Ship it")["submission"]["author"] == "\u0421HIEF (guest)"


def test_a_guest_who_only_looks_uploads_nothing(team, shared, guest):
    onlooker = team.visitor()
    onlooker.join(team.admin.invite(project=shared, role="viewer")["url"])
    assert guest.upload(b"solid", "part.stl")
    with refused("FORBIDDEN", 403):
        onlooker.upload(b"solid", "part.stl")


def test_an_invite_has_a_qr_code_only_when_asked(team, shared):
    assert "qr" not in team.admin.invite(project=shared)
    assert team.admin.invite(project=shared, qr=True)["qr"].startswith("data:image/svg+xml")


def test_a_guest_reads_the_gate(team, shared, guest):
    team.admin.gate(project=shared, profile="print")
    assert guest.gate_status(project=shared) == {"profile": "print"}


def test_a_guest_sees_no_unsent_mark_because_an_agent_could_be_one(team, shared, guest, colleague):
    team.admin.set_member(project=shared, member=colleague.name)
    team.admin.mark(project=shared, point=[5, 5, 10])
    assert [len(caller.drafts(project=shared)["marks"]) for caller in (colleague, guest)] == [1, 0]
