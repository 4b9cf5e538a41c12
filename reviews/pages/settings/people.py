"""Everyone on the server, for its administrators."""

from collections.abc import Callable
from functools import partial

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.views.decorators.http import require_http_methods, require_POST

from meshcue.contract.errors import MeshCueError
from models3d.writing import writing
from reviews.models import Invite, Person
from reviews.pages import doors, notices
from reviews.pages.forms import NameField
from reviews.people import accounts, addresses

_PAGE = "/settings/people"
_CHANGES: dict[str, tuple[Callable[[Person], None], str]] = {
    "promote": (partial(accounts.set_administrator, is_administrator=True), "is now an administrator"),
    "demote": (partial(accounts.set_administrator, is_administrator=False), "is no longer an administrator"),
    "deactivate": (accounts.deactivate, "is deactivated and signed out, and their tokens are revoked"),
    "reactivate": (accounts.reactivate, "is active again"),
}


class LinkForm(forms.Form):
    name = NameField(label="Their name")
    admin = forms.BooleanField(label="Administrator of the server and of every project", required=False)


@require_http_methods(["GET", "HEAD", "POST"])
@doors.administrators_only
def page(request: HttpRequest, person: Person) -> HttpResponse:
    form = LinkForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        return _link(request, person, None, **form.cleaned_data)
    search = request.GET.get("search", "").replace("\0", "").strip()
    people = (
        Person.objects.filter(Q(name__icontains=search) | Q(has_account=True, username__icontains=search))
        .exclude(is_active=False, has_account=False, username__startswith=accounts.IMPORTED_PREFIX)
        .annotate(projects=Count("memberships"))
        .order_by("-is_active", "-has_account", "-is_local", "name", "pk")
    )
    links = Invite.objects.filter(kind=Invite.Kind.ACCOUNT, used_by=None, expires__gt=timezone.now())
    context = {
        "form": form,
        "search": search,
        "people": Paginator(people, 50).get_page(request.GET.get("page")),
        "links": links.select_related("person").order_by("-pk"),
    }
    return render(request, "reviews/people.html", context, status=422 if form.errors else 200)


@require_POST
@doors.administrators_only
def change(request: HttpRequest, person: Person, number: int, action: str) -> HttpResponse:
    subject = get_object_or_404(Person, pk=number)
    if action == "link":
        return _link(request, person, subject)
    if action not in _CHANGES:
        raise Http404
    apply, outcome = _CHANGES[action]
    try:
        apply(subject)
    except MeshCueError as error:
        messages.error(request, f"{error} {error.problem.next}")
        return redirect(_PAGE)
    messages.success(request, f"{subject} {outcome}.")
    return redirect("/settings/account" if subject == person else _PAGE)


@require_POST
@doors.administrators_only
def withdraw(request: HttpRequest, person: Person, number: int) -> HttpResponse:
    with writing():
        get_object_or_404(Invite, pk=number, kind=Invite.Kind.ACCOUNT, used_by=None).delete()
    messages.success(request, "The link is withdrawn.")
    return redirect(_PAGE)


def _link(
    request: HttpRequest, maker: Person, subject: Person | None, name: str = "", admin: bool = False
) -> HttpResponse:
    try:
        link = accounts.account_link(maker, subject, name=name, admin=admin)
    except MeshCueError as error:
        return notices.refused(request, error)
    url = addresses.public_origin_of(request) + link.path
    context = {"url": url, "expires": link.expires, "subject": subject, "name": subject or name}
    return render(request, "reviews/new_link.html", context, status=201)
