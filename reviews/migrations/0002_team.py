import django.db.models.deletion
import django.utils.timezone
from django.apps.registry import Apps
from django.conf import settings
from django.contrib.auth import BACKEND_SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore
from django.db import migrations, models
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

import models3d.fields
import reviews.models.indexes


def keep_scopes(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    database = schema_editor.connection.alias
    for token in apps.get_model("reviews", "Token").objects.using(database).exclude(project=None):
        token.projects.add(token.project)
        token.is_scoped = True
        token.save()
    apps.get_model("reviews", "Invite").objects.using(database).filter(is_local=True).update(kind="local")


def keep_sessions(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Django ends a session that names a backend which is not listed, and a guest cannot sign in again."""
    coder = SessionStore()
    for session in apps.get_model("sessions", "Session").objects.using(schema_editor.connection.alias):
        if BACKEND_SESSION_KEY in (data := coder.decode(session.session_data)):
            session.session_data = coder.encode(data | {BACKEND_SESSION_KEY: "reviews.people.signed_in.Backend"})
            session.save()


class Migration(migrations.Migration):
    dependencies = [
        ("reviews", "0001_initial"),
        ("sessions", "0001_initial"),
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
                ("unmet_requirements", models.JSONField(default=list, help_text="Labels, too.")),
                ("counts", models.BooleanField(help_text="On a team server, only an account holder's decision does.")),
                (
                    "imported",
                    models.BooleanField(
                        default=False, help_text="It came in an archive, so this server cannot vouch for it."
                    ),
                ),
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
                ("message_id", models.CharField(max_length=40)),
                ("event", models.CharField(max_length=40)),
                ("body", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("delivered", "Delivered"), ("failed", "Failed")],
                        default="pending",
                        max_length=10,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "refusals",
                    models.PositiveIntegerField(
                        default=0, help_text="How often the receiver has refused this very body."
                    ),
                ),
                ("attempted", models.DateTimeField(null=True)),
                ("outcome", models.CharField(blank=True, max_length=200)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "deliveries",
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Draft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("save", "Save"), ("replaced", "Replaced"), ("preview", "Preview")], max_length=8
                    ),
                ),
                (
                    "private_to",
                    models.CharField(blank=True, help_text="For a preview: whose values it shows.", max_length=40),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Identity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("issuer", models.CharField(max_length=400)),
                ("subject", models.CharField(max_length=255)),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "verbose_name_plural": "identities",
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("values", models.JSONField()),
                ("error", models.JSONField(help_text="Why it has no preview.", null=True)),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("main", models.TextField(blank=True)),
                (
                    "files",
                    models.JSONField(
                        default=dict, help_text="Hashes of stored files, by path relative to the workspace."
                    ),
                ),
                (
                    "build",
                    models.JSONField(
                        help_text="For compiled source: the program, parameters and its messages.", null=True
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Watcher",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("status", models.CharField(max_length=8)),
                ("error", models.JSONField(null=True)),
                ("expires", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Webhook",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField()),
                ("events", models.JSONField(default=list)),
                ("secret", models.CharField(max_length=100)),
                ("header_name", models.TextField(blank=True)),
                ("header_value", models.TextField(blank=True)),
                ("template", models.TextField(blank=True)),
                ("origin", models.TextField(help_text="Of this server, for the links in its messages.")),
                ("added_by", models.CharField(max_length=400)),
                (
                    "failures",
                    models.PositiveIntegerField(default=0, help_text="Attempts that have failed since one succeeded."),
                ),
                (
                    "due",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="No attempt is made before this."
                    ),
                ),
                (
                    "leased_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="Until then, one sender has it to itself."
                    ),
                ),
                ("created", models.DateTimeField(auto_now_add=True)),
            ],
            options={
                "ordering": ("id",),
            },
        ),
        migrations.RemoveConstraint(
            model_name="invite",
            name="invite_has_project",
        ),
        migrations.RemoveConstraint(
            model_name="token",
            name="one_local_token",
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
            name="person",
            field=models.ForeignKey(
                help_text="Whose account it makes or resets. Empty for someone new.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="account_links",
                to=settings.AUTH_USER_MODEL,
            ),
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
            name="alias",
            field=models.CharField(blank=True, db_index=True, help_text="From a later name.", max_length=150),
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
            model_name="reply",
            name="replaced",
            field=models.JSONField(help_text="If it changed the requirement: the earlier one, or {}.", null=True),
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
        migrations.AlterField(
            model_name="project",
            name="slug",
            field=models.CharField(help_text="From its first name. It never changes.", max_length=150, unique=True),
        ),
        migrations.AlterField(
            model_name="receipt",
            name="answer",
            field=models3d.fields.VerbatimJSONField(),
        ),
        migrations.AlterField(
            model_name="reply",
            name="unsent",
            field=models.BooleanField(
                db_index=True, default=False, help_text="All see it, but the agent is not yet told."
            ),
        ),
        migrations.AlterField(
            model_name="token",
            name="is_local",
            field=models.BooleanField(default=False, help_text="It is the one in a data folder's token file."),
        ),
        migrations.RunPython(keep_scopes),
        migrations.RunPython(keep_sessions),
        migrations.RemoveField(
            model_name="invite",
            name="is_local",
        ),
        migrations.RemoveField(
            model_name="token",
            name="project",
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
            name="submission",
            field=models.OneToOneField(
                help_text="It told the agent.",
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="approval",
                to="reviews.submission",
            ),
        ),
        migrations.AddField(
            model_name="approval",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="approvals", to="reviews.version"
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="project",
            field=models.ForeignKey(
                help_text="Empty for a test.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="draft",
            name="version",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="draft", to="reviews.version"
            ),
        ),
        migrations.AddField(
            model_name="identity",
            name="person",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="identities", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="author",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="preview",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="reviews.version"
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="submission",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.CASCADE, related_name="proposal", to="reviews.submission"
            ),
        ),
        migrations.AddField(
            model_name="proposal",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="proposals", to="reviews.version"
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
            model_name="watcher",
            name="project",
            field=models.OneToOneField(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.project"
            ),
        ),
        migrations.AddField(
            model_name="watcher",
            name="version",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="+", to="reviews.version"
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="project",
            field=models.ForeignKey(
                help_text="Empty for all.",
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="reviews.project",
            ),
        ),
        migrations.AddField(
            model_name="delivery",
            name="webhook",
            field=models.ForeignKey(
                db_constraint=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="deliveries",
                to="reviews.webhook",
            ),
        ),
        migrations.AddConstraint(
            model_name="identity",
            constraint=models.UniqueConstraint(fields=("issuer", "subject"), name="identity_unique"),
        ),
        migrations.AddConstraint(
            model_name="proposal",
            constraint=models.UniqueConstraint(
                condition=models.Q(("submission", None)), fields=("version", "author"), name="one_unsent_proposal"
            ),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["webhook", "state", "id"], name="reviews_del_webhook_0b863f_idx"),
        ),
        migrations.AddIndex(
            model_name="mark",
            index=reviews.models.indexes.NotesIndex(fields=["id", "note", "state", "created"], name="mark_notes"),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=reviews.models.indexes.NotesIndex(fields=["id", "note", "sent"], name="submission_notes"),
        ),
    ]
