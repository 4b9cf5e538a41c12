import unicodedata
from datetime import datetime
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import AbstractUser
from django.db import models
from django.utils import timezone

from meshcue.contract.roles import ROLES

if TYPE_CHECKING:
    from reviews.models.projects import Project

_ROLES = [(role, role) for role in ROLES]


def username_as_stored(typed: str) -> str:
    """An account's. A phone's keyboard capitalises the first letter, and adds a space after a suggestion."""
    return unicodedata.normalize("NFKC", typed).strip().lower()


class Person(AbstractUser):
    """A superuser administers the server and every project; anyone else has the roles of their memberships."""

    name = models.CharField(max_length=150, blank=True)
    has_account = models.BooleanField(default=False, db_index=True, help_text="They can sign in without a link.")
    is_local = models.BooleanField(default=False, help_text="The person at the server's own computer.")

    class Meta:
        verbose_name_plural = "people"
        constraints = (
            models.UniqueConstraint(fields=("is_local",), condition=models.Q(is_local=True), name="one_local_person"),
        )

    def __str__(self) -> str:
        return self.name or self.username

    @property
    def is_guest(self) -> bool:
        return not (self.has_account or self.is_local)


class Membership(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    project = models.ForeignKey("Project", models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=8, choices=_ROLES, default="reviewer")
    invited_by = models.CharField(max_length=400, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("person", "project"), name="membership_unique"),)

    def __str__(self) -> str:
        return f"{self.person} in {self.project}"


class TokenQuerySet(models.QuerySet["Token"]):
    def valid(self, now: datetime | None = None) -> "TokenQuerySet":
        return self.filter(
            models.Q(expires=None) | models.Q(expires__gt=now or timezone.now()),
            models.Q(creator=None) | models.Q(creator__is_active=True),
            models.Q(person=None) | models.Q(person__is_active=True),
            revoked=None,
        )


class Token(models.Model):
    name = models.CharField(max_length=150)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, null=True, help_text="Whom it acts as. Empty for an agent.")
    creator = models.ForeignKey(
        Person,
        models.CASCADE,
        null=True,
        related_name="created_tokens",
        help_text="It reaches no more than they do. Empty for one made on the server's machine.",
    )
    role = models.CharField(max_length=8, choices=_ROLES, default="reviewer", help_text="The most that it may do.")
    is_scoped = models.BooleanField(default=False, help_text="It reaches only `projects`, even when none is left.")
    projects: "models.ManyToManyField[Project, Any]" = models.ManyToManyField("Project", related_name="tokens")
    is_local = models.BooleanField(default=False, help_text="It is the one in a data folder's token file.")
    created = models.DateTimeField(auto_now_add=True)
    expires = models.DateTimeField(null=True)
    revoked = models.DateTimeField(null=True)
    last_used = models.DateTimeField(null=True)

    objects = TokenQuerySet.as_manager()

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=~models.Q(role="admin") | models.Q(person__isnull=False), name="no_agent_is_an_admin"
            ),
        )

    def __str__(self) -> str:
        return self.name


class Invite(models.Model):
    class Kind(models.TextChoices):
        PROJECT = "project", "Admits a person to one project"
        LOCAL = "local", "Admits the person at the server's own computer"
        DEVICE = "device", "Signs its maker in on another device"
        ACCOUNT = "account", "Makes an account"
        SETUP = "setup", "Makes the first administrator"

    digest = models.CharField(max_length=64, unique=True, editable=False)
    kind = models.CharField(max_length=8, choices=Kind, default=Kind.PROJECT)
    project = models.ForeignKey("Project", models.CASCADE, null=True, related_name="invites")
    role = models.CharField(max_length=8, choices=_ROLES, default="reviewer")
    name = models.CharField(max_length=150, blank=True)
    person = models.ForeignKey(
        Person,
        models.CASCADE,
        null=True,
        related_name="account_links",
        help_text="Whose account it makes or resets. Empty for someone new.",
    )
    maker = models.CharField(max_length=400)
    maker_reference = models.CharField(max_length=40, blank=True, help_text="It grants no more than they still have.")
    expires = models.DateTimeField()
    used_by = models.ForeignKey(Person, models.CASCADE, null=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=~models.Q(kind="project") | models.Q(project__isnull=False), name="invite_has_project"
            ),
        )

    def __str__(self) -> str:
        return f"Invite by {self.maker}"
