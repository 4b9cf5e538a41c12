"""Accounts: the links that make and reset them, and what administrators do to them."""

import secrets
from dataclasses import dataclass

from django.db import IntegrityError
from django.db.models import QuerySet
from django.utils import timezone

from meshcue.contract.errors import Code, MeshCueError
from models3d.writing import writing
from reviews.models import Identity, Invite, Membership, Person, Token
from reviews.people import access, invites, lockout, sessions
from reviews.people.callers import Caller

IMPORTED_PREFIX = "imported-"
"""Of the user name of someone who is only a name from a project archive."""


@dataclass(frozen=True)
class Password:
    name: str
    username: str
    password: str


@dataclass(frozen=True)
class Vouched:
    """What an OpenID Connect provider says of someone. Only `issuer` and `subject` identify them."""

    issuer: str
    subject: str
    name: str


def administrators() -> QuerySet[Person]:
    return Person.objects.filter(has_account=True, is_active=True, is_superuser=True).order_by("pk")


def setup_link() -> invites.Link:
    """For whoever runs commands on the data folder. It replaces any earlier one."""
    with writing():
        Invite.objects.filter(kind=Invite.Kind.SETUP, used_by=None).delete()
        return invites.create(None, None, kind=Invite.Kind.SETUP, role="admin")


def account_link(maker: Person | None, person: Person | None, *, name: str = "", admin: bool = False) -> invites.Link:
    """For someone new, for a guest, or to reset a password. There is no maker on the server's machine."""
    with writing():
        # The laptop's person is an administrator too, but an agent can get that session.
        if maker and not administrators().filter(pk=maker.pk).exists():
            cause = "Only an administrator with an account can make accounts."
            raise MeshCueError(Code.FORBIDDEN, cause, "Run `meshcue admin` on the server's machine.")
        if person:
            _drop_links(person)
        return invites.create(
            Caller(maker) if maker else None,
            None,
            kind=Invite.Kind.ACCOUNT,
            name=person.name if person else name,
            role="admin" if admin else "reviewer",
            person=person,
        )


def earlier_self(invite: Invite, visitor: Person | None) -> Person | None:
    """Someone without an account whom the link's holder may claim to be, and whose history they then keep."""
    if invite.kind == Invite.Kind.SETUP and (local := Person.objects.filter(is_local=True).first()):
        return local
    return visitor if visitor and not (invite.person or visitor.has_account) else None


def redeem(invite: Invite, credential: Password | Vouched, claimed: Person | None) -> Person | None:
    """The account's holder, or None if the link is no longer good. `claimed` comes from `earlier_self`."""
    try:
        with writing():
            if invite.kind not in invites.ACCOUNT_KINDS or not (role := invites.take(invite)):
                return None
            if invite.person_id:
                person = Person.objects.select_for_update().get(pk=invite.person_id)
            else:
                still_free = Person.objects.select_for_update().filter(has_account=False, is_active=True)
                person = (still_free.filter(pk=claimed.pk).first() if claimed else None) or Person()
            if not person.has_account:
                person.is_superuser = person.is_staff = role == "admin"
            _give_account(person, credential)
            invites.spend(invite, person)
            _drop_links(person)
            _retire_local_person()
    except IntegrityError:
        raise MeshCueError(Code.CONFLICT, "That user name has just been taken.", "Choose another.") from None
    return person


def _give_account(person: Person, credential: Password | Vouched) -> None:
    if isinstance(credential, Password):
        person.name, person.username = credential.name, credential.username
        person.set_password(credential.password)
    else:
        person.name = person.name or credential.name
        person.username = person.username if person.has_account else f"member-{secrets.token_hex(6)}"
        person.set_unusable_password()
    person.has_account, person.is_local = True, False
    person.save()
    # Whoever had this person's session or sign-in before, perhaps an agent or a thief, does not have the account.
    sessions.end_all(person)
    person.identities.all().delete()
    lockout.lift(person.username)
    if isinstance(credential, Vouched):
        connect(person, credential)


def _retire_local_person() -> None:
    """They become a guest, because any agent on the machine could have had their session."""
    Membership.objects.filter(person__is_local=True, role="admin").update(role="reviewer")
    Person.objects.filter(is_local=True).update(is_local=False, is_superuser=False, is_staff=False)
    access.announce_change()


def _drop_links(person: Person) -> None:
    Invite.objects.filter(person=person, used_by=None).delete()


def holder_of(vouched: Vouched) -> Person | None:
    return Person.objects.filter(identities__issuer=vouched.issuer, identities__subject=vouched.subject).first()


def connect(person: Person, vouched: Vouched) -> None:
    with writing():
        pair = {"issuer": vouched.issuer, "subject": vouched.subject}
        if Identity.objects.get_or_create(**pair, defaults={"person": person})[0].person != person:
            cause = "That sign-in already belongs to another account here."
            raise MeshCueError(Code.CONFLICT, cause, "Sign in with it, or use another.")


def sign_up(vouched: Vouched) -> Person:
    """An account that belongs to no project yet."""
    with writing():
        _give_account(person := Person(), vouched)
    return person


def change_password(person: Person, password: str, *, keeping_session: str | None) -> None:
    person.set_password(password)
    with writing():
        person.save(update_fields=("password",))
        sessions.end_all(person, but=keeping_session)
        _drop_links(person)


def set_administrator(person: Person, is_administrator: bool) -> None:
    with writing():
        if not (person.has_account and person.is_active):
            cause = f"{person} has no active account."
            raise MeshCueError(Code.CONFLICT, cause, "Only an account holder can be an administrator.")
        if not is_administrator:
            _require_another_administrator(person)
        Person.objects.filter(pk=person.pk).update(is_superuser=is_administrator, is_staff=is_administrator)
        access.announce_change()


def deactivate(person: Person) -> None:
    """Their history stays. Their sessions, tokens and links end for good, even if they are reactivated."""
    with writing():
        _require_another_administrator(person)
        Person.objects.filter(pk=person.pk).update(is_active=False)
        (Token.objects.filter(creator=person) | Token.objects.filter(person=person)).filter(revoked=None).update(
            revoked=timezone.now()
        )
        Invite.objects.filter(maker_reference=Caller(person).reference, used_by=None).update(expires=timezone.now())
        _drop_links(person)
        sessions.end_all(person)


def reactivate(person: Person) -> None:
    with writing():
        Person.objects.filter(pk=person.pk).update(is_active=True)


def _require_another_administrator(person: Person) -> None:
    # Their rows are locked, so that two administrators cannot each remove the other.
    if person.is_local or list(administrators().select_for_update()) == [person]:
        cause = f"{person} is the last administrator."
        raise MeshCueError(Code.CONFLICT, cause, "Make someone else an administrator first.")
