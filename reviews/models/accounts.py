from django.db import models

from reviews.models.access import Person


class Identity(models.Model):
    """Who a person is at an OpenID Connect provider. Only this pair is stable: names and addresses get reassigned."""

    person = models.ForeignKey(Person, models.CASCADE, related_name="identities")
    issuer = models.CharField(max_length=400)
    subject = models.CharField(max_length=255)
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "identities"
        constraints = (models.UniqueConstraint(fields=("issuer", "subject"), name="identity_unique"),)

    def __str__(self) -> str:
        return f"{self.person} at {self.issuer}"
