from django.db import models

from reviews.models.access import Person
from reviews.models.feedback import Mark, Submission
from reviews.models.projects import Version


class Reply(models.Model):
    mark = models.ForeignKey(Mark, models.CASCADE, related_name="replies")
    author = models.ForeignKey(Person, models.PROTECT, null=True, help_text="Empty for an agent, or MeshCue itself.")
    author_key = models.CharField(max_length=40, blank=True)
    author_name = models.CharField(max_length=150)
    text = models.TextField(blank=True)
    state = models.CharField(max_length=16, blank=True, help_text="The state that it put the mark in.")
    version = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    replaced = models.JSONField(null=True, help_text="If it changed the requirement: the earlier one, or {}.")
    unsent = models.BooleanField(default=False, db_index=True, help_text="All see it, but the agent is not yet told.")
    submission = models.ForeignKey(Submission, models.RESTRICT, null=True, related_name="+")
    retracted = models.BooleanField(default=False)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)
        verbose_name_plural = "replies"

    def __str__(self) -> str:
        return f"{self.author_name} on {self.mark}"


class Placement(models.Model):
    """Where a mark lies on a version other than its own. The mark itself never changes."""

    mark = models.ForeignKey(Mark, models.CASCADE, related_name="placements")
    version = models.ForeignKey(Version, models.CASCADE, related_name="placements")
    anchors = models.JSONField(null=True, help_text="Empty when the mark is lost.")
    carry = models.JSONField()
    by_hand = models.BooleanField(default=False)

    class Meta:
        constraints = (models.UniqueConstraint(fields=("mark", "version"), name="one_placement_a_version"),)

    def __str__(self) -> str:
        return f"{self.mark} on {self.version}: {self.carry['status']}"
