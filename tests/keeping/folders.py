"""Looking into data folders and backups, and ageing them."""

import hashlib
import json
import os
import sqlite3
import time
import zipfile
from contextlib import closing

from tests.servers import Folder

DAY = 24 * 60 * 60


def on_sqlite(home, kind=Folder, **settings):
    return kind(home, DATABASE_URL="", **settings)


def source_key(data):
    return f"sources/{hashlib.sha256(data).hexdigest()}"


def keys(folder, pattern="[a-z]*/**/*"):
    root = folder.home / "files"
    return {path.relative_to(root).as_posix() for path in root.glob(pattern) if path.is_file()}


def lasting(folder):
    return {key for key in keys(folder) if key.startswith(("sources", "artifacts", "attachments"))}


def age(folder, days):
    """As if every file and upload had last been used that long ago."""
    then = time.time() - days * DAY
    for key in keys(folder):
        os.utime(folder.home / "files" / key, (then, then))
    folder.sql("UPDATE models3d_upload SET created = %s", time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(then)))


def flip(path):
    """One bit of its content. In a ZIP that is within an array, because some bits of the headers mean nothing."""
    data = bytearray(path.read_bytes())
    position = len(data) // 2
    if path.suffix == ".npz":
        with zipfile.ZipFile(path) as arrays:
            largest = max(arrays.infolist(), key=lambda array: array.compress_size)
        position = largest.header_offset + largest.compress_size
    data[position] ^= 1
    path.write_bytes(data)


def rows_in(backup, scratch):
    """Every table's rows with JSON parsed, but for what differs between any two installations."""

    def parsed(value):
        try:
            return json.loads(value) if isinstance(value, str) and value[:1] in "[{" else value
        except ValueError:
            return value

    with (
        zipfile.ZipFile(backup) as archive,
        closing(sqlite3.connect(archive.extract("meshcue.sqlite3", scratch))) as db,
    ):
        db.row_factory = sqlite3.Row
        tables = {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}
        rows = {
            table: [
                {name: parsed(row[name]) for name in dict(row)}
                for row in db.execute(f"SELECT * FROM {table} ORDER BY 1")
            ]
            for table in tables - {"models3d_installation"}
        }
    rows["sqlite_sequence"] = [row for row in rows["sqlite_sequence"] if row["seq"]]
    return rows


def rewritten(backup, target, change):
    """`change` gets the manifest and the members, and may alter both."""
    with zipfile.ZipFile(backup) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop("manifest.json"))
    change(manifest, members)
    with zipfile.ZipFile(target, "w") as archive:
        for name, data in (members | {"manifest.json": json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return target


def refusal(folder, *words, **settings):
    error = folder.cli(*words, status=1, **settings)["error"]
    return f"{error['message']} {error['next']}"


def findings(folder, status=0, **settings):
    return {check["id"]: check for check in folder.cli("doctor", status=status, **settings)["checks"]}
