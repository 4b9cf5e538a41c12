from django.db import models


class Webhook(models.Model):
    url = models.TextField()

    def __str__(self) -> str:
        return f"Webhook {self.pk}"


class Delivery(models.Model):
    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")

    def __str__(self) -> str:
        return f"Delivery {self.pk}"
