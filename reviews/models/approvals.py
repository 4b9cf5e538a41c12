from django.db import models

from reviews.models.access import Person
from reviews.models.feedback import Submission
from reviews.models.projects import Version


class Approval(models.Model):
    """A person's decision on a version. It never changes; their later decision takes its place."""

    class Decision(models.TextChoices):
        APPROVED = "approved"
        CHANGES_REQUESTED = "changes_requested"

    version = models.ForeignKey(Version, models.CASCADE, related_name="approvals")
    author = models.ForeignKey(Person, models.PROTECT)
    author_name = models.CharField(max_length=150)
    decision = models.CharField(max_length=20, choices=Decision)
    note = models.TextField(blank=True)
    content = models.CharField(max_length=64, help_text="A hash of the version's files and of what their numbers mean.")
    open_marks = models.JSONField(default=list, help_text="The labels of the marks that were still open.")
    unmet_requirements = models.JSONField(default=list, help_text="Labels, too.")
    counts = models.BooleanField(help_text="On a team server, only an account holder's decision does.")
    imported = models.BooleanField(
        default=False, help_text="It came in an archive, so this server cannot vouch for it."
    )
    submission = models.OneToOneField(
        Submission, models.SET_NULL, null=True, related_name="approval", help_text="It told the agent."
    )
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"{self.author_name}: {self.get_decision_display().lower()}"
