from django.db import models

from meshcue.contract.names import label_of
from reviews.models.access import Person
from reviews.models.indexes import NotesIndex
from reviews.models.projects import Project, Version


class Submission(models.Model):
    class Status(models.TextChoices):
        WAITING = "waiting"
        READ = "read"
        ECHOED = "echoed"

    project = models.ForeignKey(Project, models.CASCADE, related_name="submissions")
    number = models.PositiveIntegerField()
    version = models.ForeignKey(Version, models.CASCADE, related_name="submissions")
    author = models.ForeignKey(Person, models.PROTECT)
    author_name = models.CharField(max_length=150)
    note = models.TextField(blank=True)
    frozen_marks = models.JSONField(default=list, help_text="The marks as they were sent.")
    frozen_replies = models.JSONField(default=list)
    go_ahead = models.BooleanField(default=False)
    answers = models.ForeignKey("self", models.RESTRICT, null=True, related_name="+")
    unfinished = models.BooleanField(default=False)
    status = models.CharField(max_length=8, choices=Status, default=Status.WAITING)
    echo = models.TextField(blank=True)
    echo_regions = models.JSONField(default=list)
    echo_answered = models.BooleanField(default=False)
    sent = models.DateTimeField(auto_now_add=True)
    read_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ("number",)
        indexes = (
            models.Index(fields=("project", "status")),
            NotesIndex(fields=("id", "note", "sent"), name="submission_notes"),
        )
        constraints = (
            models.UniqueConstraint(fields=("project", "number"), name="submission_number_unique"),
            models.CheckConstraint(
                condition=models.Q(status="waiting", read_at=None, echo="")
                | models.Q(status="read", read_at__isnull=False, echo="")
                | models.Q(status="echoed", read_at__isnull=False) & ~models.Q(echo=""),
                name="submission_status_matches",
            ),
        )

    def __str__(self) -> str:
        return f"Submission {self.number}"

    @property
    def only_confirms(self) -> bool:
        """It asks for nothing new, so it needs no echo."""
        return self.go_ahead and not (self.note or self.frozen_marks or self.frozen_replies)


class Mark(models.Model):
    class State(models.TextChoices):
        UNSENT = "unsent"
        OPEN = "open"
        ADDRESSED = "addressed"
        VERIFIED = "verified"
        DECLINED = "declined"
        WITHDRAWN = "withdrawn"
        SUPERSEDED = "superseded"

    project = models.ForeignKey(Project, models.CASCADE, related_name="marks")
    number = models.PositiveIntegerField(help_text="1 is A.")
    version = models.ForeignKey(Version, models.CASCADE, related_name="marks")
    kind = models.CharField(max_length=16)
    note = models.TextField(blank=True)
    anchors = models.JSONField()
    view = models.JSONField(null=True, help_text="How its author was looking at the model.")
    attachment = models.JSONField(null=True, help_text="A reference picture: its name, hash and media type.")
    topic = models.CharField(max_length=16, blank=True)
    requirement = models.JSONField(null=True)
    supersedes = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    state = models.CharField(max_length=16, choices=State)
    verified_on = models.ForeignKey(Version, models.RESTRICT, null=True, related_name="+")
    author = models.ForeignKey(Person, models.PROTECT, null=True, help_text="Empty for an agent's mark.")
    author_key = models.CharField(max_length=40)
    author_name = models.CharField(max_length=150)
    submission = models.ForeignKey(Submission, models.RESTRICT, null=True, related_name="marks")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("number",)
        indexes = (
            models.Index(fields=("project", "state")),
            NotesIndex(fields=("id", "note", "state", "created"), name="mark_notes"),
        )
        constraints = (
            models.UniqueConstraint(fields=("project", "number"), name="mark_label_unique"),
            models.CheckConstraint(
                condition=~models.Q(state="unsent") | models.Q(submission=None, author__isnull=False),
                name="unsent_mark_is_a_persons_draft",
            ),
            models.CheckConstraint(
                condition=~models.Q(state="verified") | models.Q(verified_on__isnull=False),
                name="verified_mark_names_its_version",
            ),
        )

    def __str__(self) -> str:
        return self.label

    @property
    def label(self) -> str:
        return label_of(self.number)
