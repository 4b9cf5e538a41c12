import secrets

from django.db import models

from models3d.fields import VerbatimJSONField


def random_id() -> str:
    return secrets.token_hex(12)


class Upload(models.Model):
    """A caller's claim on stored bytes. Knowing a hash gives no access; only uploading does."""

    id = models.CharField(primary_key=True, max_length=24, default=random_id)
    caller = models.CharField(max_length=40)
    name = models.TextField()
    sha256 = models.CharField(max_length=64)
    bytes = models.BigIntegerField()
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = (models.Index(fields=("caller", "sha256")),)

    def __str__(self) -> str:
        return self.name


class Artifact(models.Model):
    """A file and its sidecars, parsed once. It never changes, and versions share it."""

    key = models.CharField(primary_key=True, max_length=64)
    format = models.CharField(max_length=16)
    sha256 = models.CharField(max_length=64)
    bytes = models.BigIntegerField()
    sidecars = models.JSONField(default=dict, help_text="Hashes, by path relative to the file.")
    triangles = models.BigIntegerField()
    part_count = models.IntegerField()
    part_ids = models.IntegerField(help_text="How many ids its parts take, a slicer's helper volumes included.")
    bounds = models.JSONField()
    area = models.FloatField()
    notices = models.JSONField(default=list)
    created = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.format} {self.key[:12]}"


class Part(models.Model):
    artifact = models.ForeignKey(Artifact, models.CASCADE, related_name="parts", db_index=False)
    index = models.IntegerField()
    name = models.TextField(blank=True)
    details = models.JSONField(help_text="Its fields in `describe`.")

    class Meta:
        ordering = ("index",)
        constraints = (models.UniqueConstraint(fields=("artifact", "index"), name="part_index_unique"),)

    def __str__(self) -> str:
        return self.name or f"part {self.index}"


class Job(models.Model):
    class Status(models.TextChoices):
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"

    id = models.CharField(primary_key=True, max_length=24, default=random_id)
    caller = models.CharField(max_length=40)
    operation = models.CharField(max_length=40)
    status = models.CharField(max_length=8, choices=Status, default=Status.RUNNING, db_index=True)
    projects = models.JSONField(default=list, help_text="The ids of those that its answer or error tells of.")
    progress = models.TextField(blank=True)
    answer = VerbatimJSONField(null=True)
    error = models.JSONField(null=True)
    created = models.DateTimeField(auto_now_add=True)
    ended = models.DateTimeField(null=True)
    lease = models.DateTimeField(null=True, help_text="Past this, its process is taken to have died.")
    holder = models.CharField(max_length=24, blank=True, help_text="The server that does it.")
    follows = models.BigIntegerField(null=True, help_text="The version that it follows up. It outlasts its server.")
    crashes = models.PositiveSmallIntegerField(default=0, help_text="Of workers, during a follow-up.")

    class Meta:
        constraints = (
            models.CheckConstraint(
                condition=models.Q(status="running", ended=None)
                | models.Q(status="done", answer__isnull=False)
                | models.Q(status="failed", error__isnull=False),
                name="job_outcome_matches_status",
            ),
        )

    def __str__(self) -> str:
        return f"{self.operation} {self.id}"


class Claim(models.Model):
    """One process's turn at building something."""

    key = models.CharField(primary_key=True, max_length=64)
    holder = models.CharField(max_length=24)
    lease = models.DateTimeField()

    def __str__(self) -> str:
        return self.key


class Installation(models.Model):
    """The one row that ties this database to its stored files and its secret key."""

    id = models.CharField(primary_key=True, max_length=24, default=random_id)
    key_digest = models.CharField(max_length=64, blank=True, help_text="Empty until the store bears this id.")

    def __str__(self) -> str:
        return self.id
