from django.contrib.auth.models import AbstractUser
from django.db import models


class Person(AbstractUser):
    """A superuser sees every project; anyone else, those that they are a member of."""

    name = models.CharField(max_length=150, blank=True)
    is_local = models.BooleanField(default=False, help_text="The person at the server's own computer.")

    class Meta:
        verbose_name_plural = "people"
        constraints = (
            models.UniqueConstraint(fields=("is_local",), condition=models.Q(is_local=True), name="one_local_person"),
        )

    def __str__(self) -> str:
        return self.name or self.username


class Membership(models.Model):
    person = models.ForeignKey(Person, models.CASCADE, related_name="memberships")
    project = models.ForeignKey("Project", models.CASCADE, related_name="memberships")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("person", "project"), name="membership_unique"),)

    def __str__(self) -> str:
        return f"{self.person} in {self.project}"


class Token(models.Model):
    name = models.CharField(max_length=150)
    digest = models.CharField(max_length=64, unique=True, editable=False)
    person = models.ForeignKey(Person, models.CASCADE, null=True, help_text="Whom it acts as. Empty for an agent.")
    project = models.ForeignKey("Project", models.CASCADE, null=True, help_text="Empty: every project.")
    is_local = models.BooleanField(default=False, help_text="It is the one in the data folder's token file.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.UniqueConstraint(fields=("is_local",), condition=models.Q(is_local=True), name="one_local_token"),
        )

    def __str__(self) -> str:
        return self.name


class Invite(models.Model):
    digest = models.CharField(max_length=64, unique=True, editable=False)
    project = models.ForeignKey("Project", models.CASCADE, null=True)
    name = models.CharField(max_length=150, blank=True)
    is_local = models.BooleanField(default=False, help_text="It admits the person at the server's own computer.")
    maker = models.CharField(max_length=150)
    expires = models.DateTimeField()
    used_by = models.ForeignKey(Person, models.CASCADE, null=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=models.Q(is_local=True) | models.Q(project__isnull=False), name="invite_has_project"
            ),
        )

    def __str__(self) -> str:
        return f"Invite by {self.maker}"
