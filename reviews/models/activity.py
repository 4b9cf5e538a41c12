from django.db import models

from models3d.fields import VerbatimJSONField
from reviews.models.projects import Project, Version


class Event(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="events")
    number = models.PositiveIntegerField()
    kind = models.CharField(max_length=24)
    actor = models.CharField(max_length=150)
    private_to = models.CharField(max_length=40, blank=True, help_text="For an unsent mark: its author.")
    details = models.JSONField(default=dict)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("number",)
        constraints = (models.UniqueConstraint(fields=("project", "number"), name="event_number_unique"),)

    def __str__(self) -> str:
        return f"{self.number} {self.kind}"


class Presence(models.Model):
    """An open page or a blocked `wait`. It counts only until it expires, so a crash leaves no ghost."""

    class Kind(models.TextChoices):
        PAGE = "page"
        WAIT = "wait"

    id = models.CharField(primary_key=True, max_length=100)
    project = models.ForeignKey(Project, models.CASCADE, related_name="presences")
    kind = models.CharField(max_length=8, choices=Kind)
    caller = models.CharField(max_length=40)
    name = models.CharField(max_length=150)
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")
    loaded = models.BooleanField(default=False)
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.name} ({self.kind})"


class Receipt(models.Model):
    """The answer to a write that had an Idempotency-Key, committed together with that write."""

    caller = models.CharField(max_length=40)
    key = models.CharField(max_length=64, help_text="A hash of the header.")
    request = models.CharField(max_length=64, help_text="A hash of the operation and its input.")
    answer = VerbatimJSONField()
    created = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("caller", "key"), name="receipt_key_unique"),)

    def __str__(self) -> str:
        return self.key
