from django.db import models

from reviews.models.access import Person
from reviews.models.feedback import Submission
from reviews.models.projects import Project, Version


class Source(models.Model):
    """The code that a version was made from."""

    version = models.OneToOneField(Version, models.CASCADE, related_name="source")
    main = models.TextField(blank=True)
    files = models.JSONField(default=dict, help_text="Hashes of stored files, by path relative to the workspace.")
    build = models.JSONField(null=True, help_text="For compiled source: the program, parameters and its messages.")

    def __str__(self) -> str:
        return f"Source of {self.version}"


class Draft(models.Model):
    """Marks a version that `watch` made by itself."""

    class Kind(models.TextChoices):
        SAVE = "save"
        REPLACED = "replaced"
        PREVIEW = "preview"

    version = models.OneToOneField(Version, models.CASCADE, related_name="draft")
    kind = models.CharField(max_length=8, choices=Kind)
    private_to = models.CharField(max_length=40, blank=True, help_text="For a preview: whose values it shows.")

    def __str__(self) -> str:
        return f"{self.version} ({self.kind})"


class Proposal(models.Model):
    """A person's values for a version's parameters. Other values make a new row, so an id names one set."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="proposals")
    author = models.ForeignKey(Person, models.PROTECT, related_name="+")
    values = models.JSONField()
    submission = models.OneToOneField(Submission, models.CASCADE, null=True, related_name="proposal")
    preview = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    error = models.JSONField(null=True, help_text="Why it has no preview.")

    class Meta:
        ordering = ("id",)
        constraints = (
            models.UniqueConstraint(
                fields=("version", "author"), condition=models.Q(submission=None), name="one_unsent_proposal"
            ),
        )

    def __str__(self) -> str:
        return f"Proposal of {self.author} on {self.version}"


class Watcher(models.Model):
    """A running `watch`. It counts only until it expires, so a crash leaves no ghost."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=150)
    version = models.ForeignKey(Version, models.CASCADE, related_name="+")
    status = models.CharField(max_length=8)
    error = models.JSONField(null=True)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.name} ({self.status})"
