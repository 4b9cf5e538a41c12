import pytest
from joserfc.jwk import RSAKey

from tests.people.conftest import names_in
from tests.teams import Team, fresh_name


@pytest.fixture(scope="module")
def subject(team, provider):
    """Their account was made through the provider."""
    visitor, subject = team.visitor(), fresh_name("subject")
    leaving = visitor.post(team.account_link(), provider="")
    assert provider.complete(visitor, leaving, sub=subject, name="Vouched", email="shared@example.com").status == 302
    return subject


def test_the_provider_signs_in_whom_it_made_an_account_for(team, provider, subject):
    visitor = team.visitor()
    assert provider.sign_in(visitor, "/p/bracket", sub=subject, email="new@example.com").location == "/p/bracket"
    assert visitor.inspect()["caller"]["name"] == "Vouched"


def test_the_same_address_or_name_is_not_the_same_person(team, provider, subject):
    visitor = team.visitor()
    claims = {"email": "shared@example.com", "email_verified": True, "preferred_username": "chief"}
    assert "You have no account here" in provider.sign_in(visitor, sub="another", **claims).text
    assert visitor.get("/").status == 401


@pytest.mark.parametrize(
    "claims",
    [{"aud": "another"}, {"aud": "another", "azp": "meshcue"}, {"iss": "https://a.test"}, {"nonce": "old"}, {"exp": 1}],
)
def test_a_token_meant_for_something_else_is_refused(team, provider, subject, claims):
    assert provider.sign_in(team.visitor(), sub=subject, **claims).status == 403


def test_a_token_signed_by_another_key_is_refused(team, provider, subject, monkeypatch):
    monkeypatch.setattr(provider, "signing_key", RSAKey.generate_key(2048, {"kid": "only"}))
    assert provider.sign_in(team.visitor(), sub=subject).status == 403


def test_a_sign_in_ends_only_in_the_browser_that_began_it(team, provider, subject):
    leaving, other = team.visitor().post("/sign-in/oidc"), team.visitor()
    other.post("/sign-in/oidc")
    assert provider.complete(other, leaving, sub=subject).status == 403


def test_an_account_holder_connects_an_identity_that_is_nobody_elses(team, provider, subject):
    member, later = team.member(), team.visitor()
    for offered, status in ((subject, 409), (member.name, 302)):
        leaving = member.post("/settings/account", action="provider")
        assert provider.complete(member, leaving, sub=offered).status == status
    provider.sign_in(later, sub=member.name)
    assert later.inspect()["caller"]["name"] == member.name
    team.admin.manage(member.name, "deactivate")
    assert provider.sign_in(later, sub=member.name).status == 403


def test_with_sign_up_anyone_whom_the_provider_knows_gets_a_plain_account(own_server, provider):
    team = Team(own_server(MESHCUE_OIDC_SIGN_UP="true", **provider.settings))
    visitor = team.visitor()
    assert provider.sign_in(visitor, sub="new", preferred_username="chief").status == 302
    assert names_in(visitor) == set()
    assert (visitor.get("/settings/tokens").status, visitor.get("/settings/people").status) == (200, 403)
