"""The outside of a project archive: a ZIP of a manifest, the records, and each file under its hash."""

from typing import Annotated, Literal

from pydantic import StringConstraints

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Message

FORMAT_VERSION = 1
"""Raised when an older release could not read the records without loss."""
MANIFEST_NAME = "manifest.json"
RECORDS_NAME = "project.json"
RECORDS_BYTES = 128 * limits.MIB
ROWS = 250_000

Sha256 = Annotated[str, StringConstraints(pattern="^[0-9a-f]{64}$")]


class Manifest(Message):
    format: Literal["meshcue-project"]
    format_version: int
    release: str
    records_sha256: Sha256


def member_name(sha256: str) -> str:
    return f"files/{sha256}"


def damaged(cause: str) -> MeshCueError:
    remedy = "Nothing was imported. Run `export_project` again, and import its file as it is."
    return MeshCueError(Code.INVALID_INPUT, f"The archive is damaged: {cause}.", remedy)


def too_large(what: str) -> MeshCueError:
    remedy = "Move the server's whole data folder instead. `original` and `report` give a project's files and marks."
    return MeshCueError(Code.MODEL_LIMIT, f"A project archive holds at most {what}.", remedy)


def too_many_records() -> MeshCueError:
    return too_large(f"{ROWS:,} records, of {RECORDS_BYTES // limits.MIB} MiB in all")
