from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("models3d", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="projects",
            field=models.JSONField(default=list, help_text="The ids of those that its answer or error tells of."),
        ),
    ]
