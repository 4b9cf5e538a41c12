from django.db import models

from reviews.models.projects import Version


class Source(models.Model):
    """The code that a version was made from."""

    version = models.OneToOneField(Version, models.CASCADE, related_name="source")
    files = models.JSONField(default=dict, help_text="Hashes of stored files, by path relative to the workspace.")

    def __str__(self) -> str:
        return f"Source of {self.version}"
