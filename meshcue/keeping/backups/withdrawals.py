"""Access that was taken away after a backup was made stays away when it is restored.

What was taken away shows in the databases that restores have replaced, each of which is kept as a backup. All of them
are asked, not only the last, so that trying one backup after another forgets nothing.
"""

import secrets
import sqlite3
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

from django.contrib.auth import SESSION_KEY
from django.contrib.sessions.backends.db import SessionStore

from meshcue.contract.errors import MeshCueError
from meshcue.contract.roles import ROLES
from meshcue.keeping.backups import layout, reading, snapshots

# An id alone is not enough: another team has the same ones, and a restore frees those that came after its backup.
_KNOWN = """
    CREATE TEMP TABLE people AS
        SELECT later.* FROM later.reviews_person later JOIN main.reviews_person USING (id, date_joined);
    CREATE INDEX temp.people_id ON people (id);
    CREATE TEMP TABLE projects AS
        SELECT later.* FROM later.reviews_project later JOIN main.reviews_project USING (id, created);
"""
_SAME_TEAM = """
    SELECT 1 FROM people UNION ALL SELECT 1 FROM projects
    UNION ALL SELECT 1 FROM later.reviews_token JOIN main.reviews_token USING (id, created) LIMIT 1
"""
_REVOKED = """
    UPDATE main.reviews_token AS own SET revoked = later.revoked FROM later.reviews_token later
    WHERE later.digest = own.digest AND later.revoked IS NOT NULL AND own.revoked IS NULL
"""
_ADMINISTRATOR = "has_account AND is_active AND is_superuser"
_IN_KNOWN_PROJECT = "(project_id IS NULL OR project_id IN (SELECT id FROM projects))"


def _deleted(table: str, *same: str) -> str:
    """Deletes rows that the later database lacks. One restored from an earlier backup never had the newer ids."""
    match = " AND ".join(f"later.{column} = own.{column}" for column in same)
    return f"""
        DELETE FROM main.{table} AS own WHERE NOT EXISTS (SELECT 1 FROM later.{table} later WHERE {match})
        AND (:is_origin OR id <= (SELECT seq FROM later.sqlite_sequence WHERE name = '{table}'))
    """


def _lowered(table: str, flag: str, known: str) -> str:
    return f"UPDATE main.{table} SET {flag} = 0 WHERE {flag} AND id IN (SELECT id FROM {known} WHERE NOT {flag})"


# In order, each with what it counts. None gives anyone more than they have in the backup.
_STEPS = (
    ("deactivated people", _lowered("reviews_person", "is_active", "people")),
    ("former administrators", _lowered("reviews_person", "is_superuser", "people")),
    ("", _lowered("reviews_person", "is_staff", "people")),
    ("", _lowered("reviews_person", "is_local", "people")),
    (
        "changed passwords",
        """UPDATE main.reviews_person AS own SET password = people.password, has_account = 1 FROM people
        WHERE people.id = own.id AND people.has_account AND people.password <> own.password""",
    ),
    (
        "",
        """UPDATE OR IGNORE main.reviews_person AS own SET username = people.username FROM people
        WHERE people.id = own.id AND people.has_account""",
    ),
    (
        "single sign-on connections",
        _deleted("reviews_identity", "person_id", "issuer", "subject") + "AND person_id IN (SELECT id FROM people)",
    ),
    (
        "removed members and guests",
        _deleted("reviews_membership", "person_id", "project_id")
        + f"AND person_id IN (SELECT id FROM people) AND {_IN_KNOWN_PROJECT}",
    ),
    (
        "lowered roles",
        """UPDATE main.reviews_membership AS own SET role = later.role FROM later.reviews_membership later
        WHERE (later.person_id, later.project_id) = (own.person_id, own.project_id)
        AND rank_of(later.role) < rank_of(own.role)
        AND own.person_id IN (SELECT id FROM people) AND own.project_id IN (SELECT id FROM projects)""",
    ),
    ("projects that hide their source from guests", _lowered("reviews_project", "guests_see_source", "projects")),
    ("links", _deleted("reviews_invite", "digest") + "AND used_by_id IS NULL"),
    (
        "links",
        """UPDATE main.reviews_invite AS own SET expires = min(later.expires, datetime('now'))
        FROM later.reviews_invite later WHERE later.digest = own.digest AND own.used_by_id IS NULL
        AND own.expires > datetime('now') AND (later.used_by_id IS NOT NULL OR later.expires < own.expires)""",
    ),
    (
        "replaced local tokens",
        """UPDATE main.reviews_token AS own SET digest = later.digest FROM later.reviews_token later
        WHERE (later.id, later.created) = (own.id, own.created) AND later.digest <> own.digest""",
    ),
    ("removed webhooks", _deleted("reviews_webhook", "id", "created") + f"AND {_IN_KNOWN_PROJECT}"),
    ("", "DELETE FROM main.reviews_delivery WHERE webhook_id NOT IN (SELECT id FROM main.reviews_webhook)"),
    (
        "ended sessions",
        """DELETE FROM main.django_session WHERE session_key NOT IN (SELECT session_key FROM later.django_session)
        AND (holder_of(session_data) IS NULL OR holder_of(session_data) IN (SELECT id FROM people))""",
    ),
)


@dataclass
class Withdrawals:
    as_of: datetime
    """The restored database knows of all the access that was taken away until then."""
    counts: Counter[str] = field(default_factory=Counter)
    unreadable: list[Path] = field(default_factory=list)
    has_later_secrets: bool = False
    """The data folder's key and local token are this team's, and no older than the backup's."""

    def installation_id(self) -> str:
        """A new one for the restored database. It holds `as_of`, for the next restore."""
        return f"t{_stamp(self.as_of)}{secrets.token_hex(6)}"

    def notices(self) -> list[str]:
        counted = ", ".join(f"{what} ({count:,})" for what, count in self.counts.items() if what and count)
        kept = [f"Access that was taken away after the backup stays away: {counted}."] if counted else []
        return kept + [
            f"The database in {path} cannot be read. Take away again any access that ended in it after the backup."
            for path in self.unreadable
        ]


def carry_over(database: Path, manifest: layout.Manifest, replaced: list[Path]) -> Withdrawals:
    """Changes `database`, the copy from the backup of `manifest`. `replaced` are backups, oldest first."""
    withdrawals = Withdrawals(manifest.created)
    with snapshots.open_sqlite(database) as copy:
        (origin,) = copy.execute("SELECT max(id) FROM models3d_installation").fetchone()
    for path in replaced:
        withdrawals.has_later_secrets = False
        try:
            # Going back to an earlier release replaces a newer one's database.
            with reading.opened(path, any_release=True) as backup:
                if backup.manifest.created > manifest.created:
                    with backup.database() as later:
                        _follow(database, later, origin, manifest.created, withdrawals)
        except (MeshCueError, sqlite3.DatabaseError):
            withdrawals.unreadable.append(path)
    return withdrawals


def _follow(database: Path, later: Path, origin: str | None, taken: datetime, withdrawals: Withdrawals) -> None:
    with snapshots.open_sqlite(database) as copy:
        copy.create_function("rank_of", 1, ROLES.index)
        copy.create_function("holder_of", 1, _holder_of)
        copy.execute("ATTACH ? AS later", [str(later)])
        copy.executescript(_KNOWN)
        withdrawals.counts["revoked tokens"] += copy.execute(_REVOKED).rowcount
        (other,) = copy.execute("SELECT coalesce(max(id), '') FROM later.models3d_installation").fetchone()
        # A standby, or the folder that a team once moved out of, is replaced later but holds an earlier state.
        is_later = other == origin or (other.startswith("t") and other[1:] >= _stamp(taken))
        if not (is_later and copy.execute(_SAME_TEAM).fetchone()):
            return
        for what, statement in _STEPS:
            withdrawals.counts[what] += copy.execute(statement, {"is_origin": other == origin}).rowcount
        _keep_ways_in(copy)
    withdrawals.as_of, withdrawals.has_later_secrets = datetime.now(UTC), True


def _keep_ways_in(copy: sqlite3.Connection) -> None:
    """What took the place of the withdrawn: a person's new sign-in, and the administrators if none is left."""
    if not copy.execute(f"SELECT 1 FROM main.reviews_person WHERE {_ADMINISTRATOR}").fetchone():
        names = ", ".join(name for (name,) in copy.execute("SELECT name FROM pragma_table_info('reviews_person')"))
        copy.execute(
            f"INSERT OR IGNORE INTO main.reviews_person ({names})"
            f" SELECT {names} FROM later.reviews_person WHERE {_ADMINISTRATOR}"
        )
        copy.execute(
            "UPDATE main.reviews_person SET is_active = 1, is_superuser = 1, is_staff = 1 WHERE (id, date_joined)"
            f" IN (SELECT id, date_joined FROM later.reviews_person WHERE {_ADMINISTRATOR})"
        )
    copy.execute(
        """INSERT OR IGNORE INTO main.reviews_identity (person_id, issuer, subject, created)
        SELECT person_id, issuer, subject, created FROM later.reviews_identity WHERE person_id IN
        (SELECT id FROM later.reviews_person JOIN main.reviews_person USING (id, date_joined))"""
    )


def _holder_of(session: str) -> int | None:
    person = SessionStore().decode(session).get(SESSION_KEY)
    return int(person) if person else None


def _stamp(time: datetime) -> str:
    """Sorts as the time does."""
    return f"{int(time.timestamp() * 1000):011x}"
