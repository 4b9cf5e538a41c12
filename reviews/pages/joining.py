"""The page behind every single-use link. Only pressing its button spends one: chat programs fetch all that they see."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from meshcue.contract.errors import MeshCueError
from meshcue.contract.roles import Role
from reviews.models import Invite, Person
from reviews.pages import doors, notices, single_sign_on
from reviews.pages.forms import AccountForm, NameForm
from reviews.people import access, accounts, invites, sessions
from reviews.people.callers import Caller


@require_http_methods(["GET", "HEAD", "POST"])
@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    if not (invite := invites.find(secret)):
        return notices.not_found(request)
    visitor, role = sessions.visitor(request), invites.granted_role(invite)
    if _has_nothing_to_add(invite, role, visitor):
        return redirect(_destination(invite))
    is_local = invite.kind == Invite.Kind.LOCAL and invites.is_for_local_person(invite)
    if is_local and not sessions.is_on_this_computer(request):
        return notices.message(request, 403, "This link works only on the server's computer", "Ask for an invite link.")
    if not role:
        return _spent(request, invite)
    return (_make_account if invite.kind in invites.ACCOUNT_KINDS else _admit)(request, invite, visitor)


def _has_nothing_to_add(invite: Invite, role: Role | None, visitor: Person | None) -> bool:
    """Then it is not spent, and only leads on."""
    is_local = invites.is_from_local_token(invite)
    if is_local and not (invite.project or invites.admits_local_person()):
        return True
    if not visitor:
        return False
    if visitor in (invite.used_by, invites.signs_in_maker(invite)) or (is_local and visitor.is_local):
        return True
    if not (invite.project and access.sees_all(Caller(visitor), [invite.project.pk])):
        return False
    if not role:
        return True
    stays_themselves = visitor.has_account or (is_local and not invites.admits_local_person())
    return stays_themselves and not invites.signs_in_maker(invite) and access.may(Caller(visitor), invite.project, role)


def _admit(request: HttpRequest, invite: Invite, visitor: Person | None) -> HttpResponse:
    known = invites.known_person(invite, visitor)
    given = request.POST if request.method == "POST" else None
    form = NameForm(given, initial={"name": invites.suggested_name(invite, visitor)})
    if request.method == "POST" and (known or form.is_valid()):
        return _enter(request, invite, invites.redeem(invite, "" if known else form.cleaned_data["name"], visitor))
    form.fields["name"].widget.attrs["autofocus"] = True
    context = {"invite": invite, "known": known, "form": form, "offers_sign_in": access.is_team_server()}
    context["displaced"] = None if known or invites.is_for_local_person(invite) else visitor
    return render(request, "reviews/join.html", context, status=422 if form.errors else 200)


def _make_account(request: HttpRequest, invite: Invite, visitor: Person | None) -> HttpResponse:
    earlier = accounts.earlier_self(invite, visitor)
    claimed = earlier if "keep" in request.POST else None
    if "provider" in request.POST:
        return single_sign_on.begin(request, invite=invite, person=claimed)
    resets = invite.person if invite.person and invite.person.has_account else None
    initial = {"name": invite.name or (earlier.name if earlier else ""), "username": resets.username if resets else ""}
    form = AccountForm(invite.person, request.POST if request.method == "POST" else None, initial=initial)
    if form.is_valid():
        chosen = accounts.Password(*(form.cleaned_data[field] for field in ("name", "username", "password")))
        try:
            return _enter(request, invite, accounts.redeem(invite, chosen, claimed))
        except MeshCueError as error:
            form.add_error("username", str(error))
    context = {"invite": invite, "form": form, "earlier": earlier, "resets": resets}
    context |= {"keeps": claimed or not form.is_bound}
    return render(request, "reviews/new_account.html", context, status=422 if form.errors else 200)


def _enter(request: HttpRequest, invite: Invite, person: Person | None) -> HttpResponse:
    if not person:
        return _spent(request, invite)
    sessions.start(request, person)
    return redirect(_destination(invite))


def _spent(request: HttpRequest, invite: Invite) -> HttpResponse:
    return doors.signed_out(request, _destination(invite), 410, spent=True)


def _destination(invite: Invite) -> str:
    if invite.kind == Invite.Kind.SETUP:
        return "/settings/people"
    return invite.project.get_absolute_url() if invite.project else "/"
