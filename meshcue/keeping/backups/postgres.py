"""Rows between Postgres and an SQLite file with the same migrations.

They go table by table as the two databases spell them, with no model in between: nothing is stamped, defaulted or
signalled, and a new table or column needs no change here.
"""

import json
import sqlite3
from collections.abc import Callable
from pathlib import Path
from typing import Any

from psycopg import Connection
from psycopg.sql import SQL, Composable, Identifier

from meshcue import data_folder
from meshcue.keeping.backups import snapshots
from meshcue.postgres.base import storable

_ROWS_AT_A_TIME = 500
# Each gives what Django keeps in SQLite for a column of that type.
_AS_IN_SQLITE = {
    "timestamp with time zone": "replace(to_char({} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')",
    "jsonb": "{}::text",
    "inet": "host({})",
    **dict.fromkeys(("smallint", "integer", "bigint", "double precision", "boolean", "text"), "{}"),
    "character varying": "{}",
}


def copy_out(target: Path, report: Callable[[str], None]) -> None:
    with data_folder.connect_directly() as live, live.transaction():
        live.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        migrations = snapshots.applied(live)
        if migrations - snapshots.known():
            raise data_folder.newer_database()
        snapshots.migrate(target, migrations)
        with snapshots.open_sqlite(target) as copy:
            copy.execute("PRAGMA synchronous=OFF")
            copy.execute("BEGIN")
            for table in _tables(copy):
                report(f"Copying {table}")
                _table_out(live, copy, table)
            copy.execute("COMMIT")


def copy_in(live: Connection[Any], source: Path, report: Callable[[str], None]) -> None:
    """In place of every row that is there, in one transaction."""
    with snapshots.open_sqlite(source) as copy, live.transaction():
        tables = _tables(copy)
        live.execute("SET LOCAL TIME ZONE 'UTC'")
        live.execute(SQL("TRUNCATE {} RESTART IDENTITY").format(_listed(tables)))
        # Checked once a table when they are added again, which is many times quicker than once a row.
        links = live.execute(
            "SELECT relname, conname, pg_get_constraintdef(pg_constraint.oid) FROM pg_constraint"
            " JOIN pg_class ON pg_class.oid = conrelid WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [tables],
        ).fetchall()
        for table, name, _ in links:
            live.execute(SQL("ALTER TABLE {} DROP CONSTRAINT {}").format(Identifier(table), Identifier(name)))
        for table in tables:
            report(f"Copying {table}")
            _table_in(live, copy, table)
        live.execute(SQL("ANALYZE {}").format(_listed(tables)))
        for table, name, rule in links:
            live.execute(SQL("ALTER TABLE {} ADD CONSTRAINT {} {}").format(*map(Identifier, (table, name)), SQL(rule)))


def _table_out(live: Connection[Any], copy: sqlite3.Connection, table: str) -> None:
    columns = _columns(live, table)
    values = SQL(", ").join(SQL(_AS_IN_SQLITE[kind]).format(Identifier(name)) for name, kind in columns.items())
    insert = f'INSERT INTO "{table}" ({_listed(list(columns)).as_string()}) VALUES ({",".join("?" * len(columns))})'
    copy.execute(f'DELETE FROM "{table}"')
    with live.cursor("rows") as rows:
        rows.itersize = _ROWS_AT_A_TIME
        rows.execute(SQL("SELECT {} FROM {}").format(values, Identifier(table)))
        copy.executemany(insert, rows)
    if sequence := _sequence(live, table, columns):
        ((last,),) = live.execute("SELECT coalesce(pg_sequence_last_value(%s), 0)", [sequence])
        copy.execute("DELETE FROM sqlite_sequence WHERE name = ?", [table])
        copy.execute("INSERT INTO sqlite_sequence VALUES (?, ?)", [table, last])


def _table_in(live: Connection[Any], copy: sqlite3.Connection, table: str) -> None:
    columns = _columns(live, table)
    names, is_json = _listed(list(columns)), [kind == "jsonb" for kind in columns.values()]
    with live.cursor().copy(SQL("COPY {} ({}) FROM STDIN").format(Identifier(table), names)) as rows:
        for row in copy.execute(f'SELECT {names.as_string()} FROM "{table}"'):
            rows.write_row(list(map(_as_in_postgres, row, is_json)))
    # Not the highest id there is: that of a deleted token or person must never be given to another.
    last = copy.execute("SELECT seq FROM sqlite_sequence WHERE name = ? AND seq > 0", [table]).fetchone()
    if last and (sequence := _sequence(live, table, columns)):
        live.execute("SELECT setval(%s, %s)", [sequence, last[0]])


def _as_in_postgres(value: Any, is_json: bool) -> Any:
    if not isinstance(value, str):
        return value
    if is_json and ("\\u0000" in value or "\\ud" in value):
        return json.dumps(storable(json.loads(value)))
    return storable(value) if "\0" in value else value


def _tables(copy: sqlite3.Connection) -> list[str]:
    rows = copy.execute("SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%' ORDER BY 1")
    return [name for (name,) in rows]


def _columns(live: Connection[Any], table: str) -> dict[str, str]:
    query = "SELECT attname, format_type(atttypid, NULL) FROM pg_attribute WHERE attrelid = %s::regclass"
    return dict(live.execute(f"{query} AND attnum > 0 AND NOT attisdropped ORDER BY attnum", [table]).fetchall())


def _sequence(live: Connection[Any], table: str, columns: dict[str, str]) -> str | None:
    if "id" not in columns:
        return None
    ((name,),) = live.execute("SELECT pg_get_serial_sequence(%s, 'id')", [table])
    return str(name) if name else None


def _listed(names: list[str]) -> Composable:
    return SQL(", ").join(map(Identifier, names))
