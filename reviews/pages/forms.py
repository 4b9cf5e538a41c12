"""What several pages' forms share, and the forms that take a password."""

from typing import Any

from django import forms
from django.contrib.auth import password_validation
from django.contrib.auth.validators import UnicodeUsernameValidator
from pydantic import TypeAdapter, ValidationError

from meshcue.contract import limits
from meshcue.contract.names import Name
from reviews.models import Person
from reviews.models.access import username_as_stored


class NameField(forms.CharField):
    def to_python(self, value: Any) -> str:
        try:
            return TypeAdapter(Name).validate_python(value) if value or self.required else ""
        except ValidationError:
            raise forms.ValidationError(f"Enter a name of up to {limits.NAME_CHARACTERS} characters.") from None


class UsernameField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        typing = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}
        super().__init__(label="User name", max_length=150, widget=forms.TextInput(typing), **options)

    def to_python(self, value: Any) -> str:
        return username_as_stored(value or "")


def _password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, max_length=1024, widget=widget, help_text=help_text)


class NameForm(forms.Form):
    name = NameField(label="Your name", widget=forms.TextInput({"autocomplete": "name"}))


class SignInForm(forms.Form):
    username = UsernameField()
    password = _password_field("Password", "current-password")


class NewPasswordForm(forms.Form):
    password = _password_field("New password", "new-password", "At least 10 characters, and not a common one.")
    again = _password_field("New password again", "new-password")

    def __init__(self, person: Person | None, *given: Any, **options: Any) -> None:
        super().__init__(*given, **options)
        self.person = person

    def clean(self) -> None:
        if not (password := self.cleaned_data.get("password")):
            return
        names = {field: self.cleaned_data.get(field, getattr(self.person, field, "")) for field in ("name", "username")}
        try:
            password_validation.validate_password(password, Person(**names))
        except forms.ValidationError as error:
            self.add_error("password", error)
        if self.cleaned_data.get("again", password) != password:
            self.add_error("again", "The two passwords differ.")


class AccountForm(NewPasswordForm, NameForm):
    username = UsernameField(validators=[UnicodeUsernameValidator()])
    field_order = ("name", "username", "password", "again")

    def clean_username(self) -> str:
        username: str = self.cleaned_data["username"]
        if Person.objects.filter(username=username).first() not in (None, self.person):
            raise forms.ValidationError("Someone has that user name.")
        return username


class ChangePasswordForm(NewPasswordForm):
    current = _password_field("Current password", "current-password")
    field_order = ("current", "password", "again")
