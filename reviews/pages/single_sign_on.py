"""The way to an OpenID Connect provider and back: to sign in, to spend an account link, or to connect an account."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from meshcue.contract.errors import Code, MeshCueError
from reviews.models import Invite, Person
from reviews.pages import notices
from reviews.pages.signing_in import destination_of
from reviews.people import access, accounts, addresses, sessions

_ERRAND = "provider_errand"


@require_POST
def sign_in(request: HttpRequest) -> HttpResponse:
    return begin(request)


def begin(request: HttpRequest, *, invite: Invite | None = None, person: Person | None = None) -> HttpResponse:
    """With an invite, `person` is the earlier self whom its holder claims. Without, it is the account to connect."""
    if not settings.OIDC_ISSUER:
        return notices.not_found(request)
    from reviews.people import oidc

    try:
        url = oidc.authorization_url(request, f"{addresses.origin_of(request)}/sign-in/oidc/callback")
    except MeshCueError as error:
        return notices.refused(request, error)
    request.session[_ERRAND] = [invite.pk if invite else None, person.pk if person else None, destination_of(request)]
    # Not a redirect: the policy's `form-action` would have the browser refuse one to another site.
    response = render(request, "reviews/leaving.html", {"url": url})
    response["Refresh"] = f"0; url={url}"
    return response


@require_GET
@never_cache
def callback(request: HttpRequest) -> HttpResponse:
    if not (settings.OIDC_ISSUER and (errand := request.session.pop(_ERRAND, None))):
        return notices.message(request, 403, "That sign-in did not start here", "Start again from the sign-in page.")
    from reviews.people import oidc

    invite_id, person_id, destination = errand
    invite, person = Invite.objects.filter(pk=invite_id).first(), Person.objects.filter(pk=person_id).first()
    try:
        vouched = oidc.vouched_for(request)
        if invite_id:
            sessions.start(request, _new_holder(invite, vouched, person))
        elif person and person == sessions.visitor(request):
            accounts.connect(person, vouched)
            messages.success(request, f"You can now sign in with {settings.OIDC_NAME}.")
        else:
            sessions.start(request, _holder(vouched))
    except MeshCueError as error:
        return notices.refused(request, error)
    return HttpResponseRedirect(destination)


def _new_holder(invite: Invite | None, vouched: accounts.Vouched, claimed: Person | None) -> Person:
    if not (invite and (person := accounts.redeem(invite, vouched, claimed))):
        raise MeshCueError(Code.FORBIDDEN, "This link has been used or has expired.", "Ask for a new one.")
    return person


def _holder(vouched: accounts.Vouched) -> Person:
    person = accounts.holder_of(vouched)
    if not person and settings.OIDC_SIGN_UP and access.is_team_server():
        return accounts.sign_up(vouched)
    if not (person and person.is_active):
        raise MeshCueError(Code.FORBIDDEN, "You have no account here.", "Ask an administrator for an account link.")
    return person
