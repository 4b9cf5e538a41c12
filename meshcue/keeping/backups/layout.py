"""What a backup holds, and under which names."""

from typing import Literal

from pydantic import AwareDatetime, BaseModel

# Raised whenever an earlier release could misread a backup. The database has its own version: its migrations.
FORMAT_VERSION = 1
MANIFEST = "manifest.json"
DATABASE = "meshcue.sqlite3"
SECRET_KEY, LOCAL_TOKEN = "secret_key", "token"
FILES = "files/"


class Header(BaseModel):
    """The part of the manifest that no later format may change."""

    format: Literal["meshcue-backup"]
    format_version: int
    release: str


class Manifest(Header):
    created: AwareDatetime
    installation: str
    """The id that the stored files bore."""
    has_files: bool
    """The one taken before a migration has none, as a migration changes none."""
    members: dict[str, str]
    """The SHA-256 of every other member."""
