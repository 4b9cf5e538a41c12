from django.db import migrations, models

import models3d.fields
import models3d.models


class Migration(migrations.Migration):
    dependencies = [
        ("models3d", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("holder", models.CharField(max_length=24)),
                ("lease", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Installation",
            fields=[
                (
                    "id",
                    models.CharField(
                        default=models3d.models.random_id, max_length=24, primary_key=True, serialize=False
                    ),
                ),
                (
                    "key_digest",
                    models.CharField(blank=True, help_text="Empty until the store bears this id.", max_length=64),
                ),
            ],
        ),
        migrations.AddField(
            model_name="job",
            name="crashes",
            field=models.PositiveSmallIntegerField(default=0, help_text="Of workers, during a follow-up."),
        ),
        migrations.AddField(
            model_name="job",
            name="follows",
            field=models.BigIntegerField(
                help_text="The version that it follows up. It outlasts its server.", null=True
            ),
        ),
        migrations.AddField(
            model_name="job",
            name="holder",
            field=models.CharField(blank=True, help_text="The server that does it.", max_length=24),
        ),
        migrations.AddField(
            model_name="job",
            name="lease",
            field=models.DateTimeField(help_text="Past this, its process is taken to have died.", null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="projects",
            field=models.JSONField(default=list, help_text="The ids of those that its answer or error tells of."),
        ),
        migrations.AlterField(
            model_name="job",
            name="answer",
            field=models3d.fields.VerbatimJSONField(null=True),
        ),
    ]
