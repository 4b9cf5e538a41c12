from django.db import models

from reviews.models.projects import Project


class SavedProfile(models.Model):
    """A team's own profile. All projects on the server can use it."""

    name = models.CharField(max_length=150, unique=True)
    base = models.CharField(max_length=150, help_text="A built-in profile.")
    overrides = models.JSONField(default=dict)
    changed = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name


class Gate(models.Model):
    """How a project's versions are checked."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    profile = models.CharField(max_length=150, blank=True, help_text="It runs on every publish.")
    overrides = models.JSONField(default=dict)
    bed_faces = models.JSONField(default=dict, help_text="Outward normals, by a name that outlasts versions.")

    def __str__(self) -> str:
        return self.profile or "no profile"
