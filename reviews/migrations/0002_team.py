import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Approval",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("author_name", models.CharField(max_length=150)),
                (
                    "decision",
                    models.CharField(
                        choices=[("approved", "Approved"), ("changes_requested", "Changes Requested")], max_length=20
                    ),
                ),
                ("note", models.TextField(blank=True)),
                (
                    "content",
                    models.CharField(
                        help_text="A hash of the version's files and of what their numbers mean.", max_length=64
                    ),
                ),
                (
                    "open_marks",
                    models.JSONField(default=list, help_text="The labels of the marks that were still open."),
                ),
                ("unmet_requirements", models.JSONField(default=list)),
                ("counts", models.BooleanField(help_text="On a team server, only an account holder's decision does.")),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "files",
                    models.JSONField(
                        default=dict, help_text="Hashes of stored files, by path relative to the workspace."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField()),
            ],
        ),
        migrations.RemoveConstraint(
            model_name="invite",
            name="invite_has_project",
        ),
        migrations.RemoveField(
            model_name="invite",
            name="is_local",
        ),
        migrations.RemoveField(
            model_name="token",
            name="project",
        ),
        migrations.AddField(
            model_name="invite",
            name="kind",
            field=models.CharField(
                choices=[
                    ("project", "Admits a person to one project"),
                    ("local", "Admits the person at the server's own computer"),
                    ("device", "Signs its maker in on another device"),
                    ("account", "Makes an account"),
                    ("setup", "Makes the first administrator"),
                ],
                default="project",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="invite",
            name="maker_reference",
            field=models.CharField(blank=True, help_text="It grants no more than they still have.", max_length=40),
        ),
        migrations.AddField(
            model_name="invite",
            name="role",
            field=models.CharField(
                choices=[("viewer", "viewer"), ("reviewer", "reviewer"), ("admin", "admin")],
                default="reviewer",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="membership",
            name="invited_by",
            field=models.CharField(blank=True, max_length=400),
        ),
        migrations.AddField(
            model_name="membership",
            name="role",
            field=models.CharField(
                choices=[("viewer", "viewer"), ("reviewer", "reviewer"), ("admin", "admin")],
                default="reviewer",
                max_length=8,
            ),
        ),
        migrations.AddField(
            model_name="person",
            name="has_account",
            field=models.BooleanField(db_index=True, default=False, help_text="They can sign in without a link."),
        ),
        migrations.AddField(
            model_name="project",
            name="archived",
            field=models.BooleanField(default=False, help_text="It can be read, but not changed."),
        ),
        migrations.AddField(
            model_name="project",
            name="guests_see_source",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="token",
            name="creator",
            field=models.ForeignKey(
                help_text="It reaches no more than they do. Empty for one made on the server's machine.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="created_tokens",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="token",
            name="expires",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="is_scoped",
            field=models.BooleanField(default=False, help_text="It reaches only `projects`, even when none is left."),
        ),
        migrations.AddField(
            model_name="token",
            name="last_used",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="projects",
            field=models.ManyToManyField(related_name="tokens", to="reviews.project"),
        ),
        migrations.AddField(
            model_name="token",
            name="revoked",
            field=models.DateTimeField(null=True),
        ),
        migrations.AddField(
            model_name="token",
            name="role",
            field=models.CharField(
                choices=[("viewer", "viewer"), ("reviewer", "reviewer"), ("admin", "admin")],
                default="reviewer",
                help_text="The most that it may do.",
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="invite",
            name="maker",
            field=models.CharField(max_length=400),
        ),
        migrations.AlterField(
            model_name="invite",
            name="project",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="invites", to="reviews.project"
            ),
        ),
        migrations.AddConstraint(
            model_name="invite",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("kind", "project"), _negated=True), ("project__isnull", False), _connector="OR"
                ),
                name="invite_has_project",
            ),
        ),
        migrations.AddConstraint(
            model_name="token",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("role", "admin"), _negated=True), ("person__isnull", False), _connector="OR"
                ),
                name="no_agent_is_an_admin",
            ),
        ),
        migrations.AddField(
            model_name="approval",
            name="author",
            field=models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to=settings.AUTH_USER_MODEL),
        ),
        migrations.AddField(
            model_name="approval",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="approvals", to="reviews.version"
            ),
        ),
        migrations.AddField(
            model_name="source",
            name="version",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="source", to="reviews.version"
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="webhook",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="deliveries", to="reviews.webhook"
            ),
        ),
    ]
