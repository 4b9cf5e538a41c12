"""Who can come in, and who let them."""

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from meshcue.contract.roles import ROLES
from reviews.admin import cells
from reviews.admin.history_site import site
from reviews.admin.listing import HistoryAdmin, one_of, yes_or_no
from reviews.models import Invite, Membership, Person, Token


@admin.register(Person, site=site)
class PersonAdmin(HistoryAdmin):
    person_field, time_field = "name", "date_joined"
    filters = (yes_or_no("has_account", "account"), yes_or_no("is_active", "access"))
    list_display = ("person", "standing", "joined", "signed_in")
    search_fields = ("name", "username")
    joined, signed_in = cells.time("date_joined", "Joined"), cells.time("last_login", "Last signed in")

    @admin.display(ordering="name")
    def person(self, person: Person) -> str:
        return str(person)

    def standing(self, person: Person) -> str:
        if not person.is_active:
            return "no access"
        return "administrator" if person.is_superuser else "no account" if person.is_guest else "account"


@admin.register(Membership, site=site)
class MembershipAdmin(HistoryAdmin):
    project_field, person_field, time_field = "project", "person__name", "created"
    filters = (one_of("role", ROLES),)
    list_display = ("person", "project", "role", "invited_by", "time", "workbench")
    search_fields = ("person__name", "invited_by", "project__title")
    time = cells.time("created", "Joined")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Membership]:
        return Membership.objects.select_related("person", "project")

    def workbench(self, membership: Membership) -> str:
        return cells.workbench(membership.project)


@admin.register(Invite, site=site)
class InviteAdmin(HistoryAdmin):
    project_field, person_field, time_field = "project", "maker", "created"
    filters = (one_of("kind", tuple(Invite.Kind.values)),)
    list_display = ("time", "maker", "invited", "used_by", "purpose", "project", "role", "until")
    search_fields = ("maker", "name", "used_by__name", "project__title")
    invited, purpose = cells.column("name", "For"), cells.column("kind", "Kind")
    time, until = cells.time("created", "Made"), cells.time("expires", "Expires")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Invite]:
        return Invite.objects.select_related("project", "used_by")


@admin.register(Token, site=site)
class TokenAdmin(HistoryAdmin):
    person_field, time_field = "creator__name", "created"
    filters = (one_of("role", ROLES),)
    list_display = ("name", "acts_as", "creator", "role", "time", "used", "until", "ended")
    fields = (*list_display, "scoped", "projects")
    search_fields = ("name",)
    acts_as, scoped = cells.column("person", "Acts as"), cells.flag("is_scoped", "Kept to projects")
    time, used = cells.time("created", "Made"), cells.time("last_used", "Last used")
    until, ended = cells.time("expires", "Expires"), cells.time("revoked", "Revoked")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Token]:
        return Token.objects.select_related("person", "creator")
