"""Finding a version's parts by what a caller types."""

from collections.abc import Sequence
from difflib import get_close_matches

from django.db.models import Q, QuerySet

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.files.references import folded
from models3d.models import Part
from reviews.models import VersionFile

Matches = list[tuple[VersionFile, QuerySet[Part]]]


def matching(files: Sequence[VersionFile], wanted: str | None) -> Matches:
    """The parts with this name; else the one with this id; else those with this name in another letter case."""
    if wanted is None:
        return [(file, file.artifact.parts.all()) for file in files]
    for condition in (_named, _numbered, _named_loosely):
        found = [(file, file.artifact.parts.filter(condition(file, wanted))) for file in files]
        if any(rows.exists() for _, rows in found):
            return found
    names = [name or file.unnamed_part for file in files for name in file.artifact.parts.values_list("name", flat=True)]
    closest = ", ".join(get_close_matches(wanted, list(dict.fromkeys(names))[:5_000], 12, cutoff=0))
    raise MeshCueError(Code.NOT_FOUND, f"This version has no part {wanted}.", f"The closest names are: {closest}.")


def _named(file: VersionFile, wanted: str) -> Q:
    return Q(name__in=[wanted, ""] if wanted == file.unnamed_part else [wanted])


def _numbered(file: VersionFile, wanted: str) -> Q:
    return Q(index=int(wanted) - file.first_part_id if wanted.isdecimal() and len(wanted) < 10 else -1)


def _named_loosely(file: VersionFile, wanted: str) -> Q:
    """Not by the database: SQLite ignores case in ASCII only, and macOS stores an accent apart from its letter."""
    names, sought = file.artifact.parts.order_by().values_list("name", flat=True).distinct(), folded(wanted)
    return Q(name__in=[name for name in names if folded(name or file.unnamed_part) == sought])
