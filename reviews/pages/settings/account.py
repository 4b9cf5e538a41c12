"""A person's own name, password, provider and devices."""

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from meshcue.lan import listener
from models3d.writing import writing
from reviews.models import Person
from reviews.pages import doors, signing_in, single_sign_on
from reviews.pages.forms import ChangePasswordForm, NameForm
from reviews.people import accounts, devices, sessions
from reviews.people.callers import Caller


@require_http_methods(["GET", "HEAD", "POST"])
@sensitive_post_parameters()
@doors.no_guests
def page(request: HttpRequest, person: Person) -> HttpResponse:
    action = request.POST.get("action")
    naming = NameForm(request.POST if action == "name" else None, initial={"name": person.name})
    password = ChangePasswordForm(person, request.POST if action == "password" else None)
    if naming.is_valid():
        with writing():
            Person.objects.filter(pk=person.pk).update(name=naming.cleaned_data["name"])
        return _done(request, "Your name is changed. What you have already sent keeps the old one.")
    if password.is_valid():
        if signing_in.holder_of(request, person.username, password.cleaned_data["current"]):
            key = request.session.session_key
            accounts.change_password(person, password.cleaned_data["password"], keeping_session=key)
            update_session_auth_hash(request, person)
            return _done(request, "Your password is changed, and your other devices are signed out.")
        password.add_error("current", "That is not your password.")
    if action == "provider" and person.has_account:
        return single_sign_on.begin(request, person=person)
    if action == "devices":
        sessions.end_all(person, but=request.session.session_key)
        return _done(request, "Your other devices are signed out.")
    if action == "listener" and person.is_superuser:
        devices.stop_listening(Caller(person))
        return _done(request, "The server now listens on this computer alone.")
    context = {"naming": naming, "password": password, "listener": listener}
    return render(request, "reviews/account.html", context, status=422 if naming.errors or password.errors else 200)


def _done(request: HttpRequest, outcome: str) -> HttpResponse:
    messages.success(request, outcome)
    return redirect("/settings/account")
