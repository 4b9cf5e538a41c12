from urllib.parse import urlsplit

from django.db import models
from django.utils import timezone

from reviews.models.projects import Project


class Webhook(models.Model):
    """`url`, `secret` and `header_value` are secrets: they stay out of every answer, page, export and log."""

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+", help_text="Empty for all.")
    url = models.TextField()
    events = models.JSONField(default=list)
    secret = models.CharField(max_length=100)
    header_name = models.TextField(blank=True)
    header_value = models.TextField(blank=True)
    template = models.TextField(blank=True)
    origin = models.TextField(help_text="Of this server, for the links in its messages.")
    added_by = models.CharField(max_length=400)
    failures = models.PositiveIntegerField(default=0, help_text="Attempts that have failed since one succeeded.")
    due = models.DateTimeField(default=timezone.now, help_text="No attempt is made before this.")
    leased_until = models.DateTimeField(default=timezone.now, help_text="Until then, one sender has it to itself.")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)

    def __str__(self) -> str:
        return f"Webhook {self.pk}"

    @property
    def address(self) -> str:
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc}{'/…' if parts.path.strip('/') or parts.query else ''}"


class Delivery(models.Model):
    """One event for one webhook: the outbox while it is pending, and the log afterwards."""

    class State(models.TextChoices):
        PENDING = "pending"
        DELIVERED = "delivered"
        FAILED = "failed"

    # With a constraint, removing a webhook would fail whichever Send is committing at that moment.
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries", db_constraint=False)
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+", help_text="Empty for a test.")
    message_id = models.CharField(max_length=40)
    event = models.CharField(max_length=40)
    body = models.TextField()
    state = models.CharField(max_length=10, choices=State, default=State.PENDING)
    attempts = models.PositiveIntegerField(default=0)
    refusals = models.PositiveIntegerField(default=0, help_text="How often the receiver has refused this very body.")
    attempted = models.DateTimeField(null=True)
    outcome = models.CharField(max_length=200, blank=True)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("id",)
        verbose_name_plural = "deliveries"
        indexes = (models.Index(fields=("webhook", "state", "id")),)

    def __str__(self) -> str:
        return self.message_id
