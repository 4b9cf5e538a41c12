from pathlib import PurePosixPath
from urllib.parse import quote

from django.db import models
from django.utils import timezone

from meshcue.contract.names import slug
from models3d.models import Artifact


class ProjectQuerySet(models.QuerySet["Project"]):
    def named(self, name: str) -> "ProjectQuerySet":
        return self.with_slug(slug(name))

    def with_slug(self, wanted: str) -> "ProjectQuerySet":
        return self.filter(models.Q(slug=wanted) | models.Q(alias=wanted))


class Project(models.Model):
    slug = models.CharField(max_length=150, unique=True, help_text="From its first name. It never changes.")
    alias = models.CharField(max_length=150, blank=True, db_index=True, help_text="From a later name.")
    title = models.CharField(max_length=150)
    active = models.ForeignKey("Version", models.SET_NULL, null=True, related_name="+")
    keep = models.PositiveIntegerField(default=0, help_text="How many of the latest versions are shown; 0 for all.")
    frames = models.JSONField(default=dict, help_text="The units and up axis last declared, by format.")
    agent_name = models.CharField(max_length=150, default="agent")
    owner_name = models.TextField(blank=True)
    owner_token = models.ForeignKey("Token", models.SET_NULL, null=True, related_name="+")
    owner_workspace = models.TextField(blank=True)
    archived = models.BooleanField(default=False, help_text="It can be read, but not changed.")
    guests_see_source = models.BooleanField(default=False)
    last_event = models.PositiveIntegerField(default=0)
    created = models.DateTimeField(auto_now_add=True)
    changed = models.DateTimeField(default=timezone.now)

    objects = ProjectQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return f"/p/{quote(self.slug)}"


class Version(models.Model):
    class Layout(models.TextChoices):
        SIDE_BY_SIDE = "side_by_side"
        IN_PLACE = "in_place"

    project = models.ForeignKey(Project, models.CASCADE, related_name="versions")
    number = models.PositiveIntegerField()
    name = models.CharField(max_length=150)
    parent = models.ForeignKey("self", models.RESTRICT, null=True, related_name="children")
    summary = models.TextField(blank=True)
    layout = models.CharField(max_length=16, choices=Layout, default=Layout.SIDE_BY_SIDE)
    groups = models.JSONField(default=list, help_text="The publisher's own grouping of the parts.")
    publisher = models.CharField(max_length=150)
    published = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ("number",)
        constraints = (
            models.UniqueConstraint(fields=("project", "number"), name="version_number_unique"),
            models.UniqueConstraint(fields=("project", "name"), name="version_name_unique"),
        )

    def __str__(self) -> str:
        return self.name


class VersionFile(models.Model):
    """One artifact in a version, with what its numbers are declared to mean there."""

    version = models.ForeignKey(Version, models.CASCADE, related_name="files")
    position = models.PositiveSmallIntegerField()
    name = models.TextField()
    artifact = models.ForeignKey(Artifact, models.PROTECT, related_name="+")
    first_part_id = models.PositiveIntegerField()
    units = models.CharField(max_length=16)
    units_declared = models.BooleanField(default=False)
    up = models.CharField(max_length=1)

    class Meta:
        ordering = ("position",)
        constraints = (
            models.UniqueConstraint(fields=("version", "position"), name="file_position_unique"),
            models.UniqueConstraint(fields=("version", "name"), name="file_name_unique"),
        )

    def __str__(self) -> str:
        return self.name

    @property
    def unnamed_part(self) -> str:
        return PurePosixPath(self.name).stem
