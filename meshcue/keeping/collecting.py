"""Removing what nothing refers to, beside a running server.

A file is stored before the row that names it, so having no row proves nothing. Whoever stores or reuses a file renews
its time first, and the store removes a file only if its time is still old at that very moment.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from django.db.models import Exists, OuterRef

from meshcue.keeping import expiring, references
from models3d import installation, store
from models3d.models import Artifact, Upload
from models3d.stores import kinds
from models3d.stores.folder import Stored
from models3d.writing import writing
from reviews.models import VersionFile


@dataclass(frozen=True)
class Patience:
    """How long after its last use each is spared."""

    files: timedelta
    caches: timedelta


@dataclass
class Tally:
    files: int = 0
    bytes: int = 0

    def add(self, file: Stored) -> None:
        self.files += 1
        self.bytes += file.bytes


@dataclass
class Collected:
    removed: dict[str, Tally] = field(default_factory=dict)
    """By kind."""
    total: Tally = field(default_factory=Tally)
    rows: Counter[str] = field(default_factory=Counter)
    recent: Tally = field(default_factory=Tally)
    """No project needs these, but they were used too lately."""
    unknown: Tally = field(default_factory=Tally)

    def count(self, file: Stored) -> None:
        self.removed.setdefault(kinds.kind_of(file.key), Tally()).add(file)
        self.total.add(file)


def collect(patience: Patience, *, dry_run: bool = False) -> Collected:
    """Only in its `turn`."""
    installation.require_own()
    now, collected = datetime.now(UTC), Collected()
    before = now - patience.files
    for name, rows in expiring.expired(before).items():
        collected.rows[name] = rows.count() if dry_run else expiring.delete(rows)
    dropped = set(_drop_artifacts(before.timestamp(), collected, dry_run=dry_run))
    collected.rows["artifacts"] = len(dropped)
    # In the order in which a file passes from one to the next, so that it cannot slip between two readings.
    awaiting = references.awaiting_use(
        uploads=Upload.objects.filter(created__gte=before).iterator(),
        artifacts=(each for each in Artifact.objects.defer("notices").iterator() if each.key not in dropped),
    )
    used = {use.key for use in references.uses()}
    counted = set(map(store.artifact_key, dropped))
    for file in store.listing():
        kind = kinds.kind_of(file.key)
        owner = _artifact_behind(file.key) if kind == kinds.LAYERS else file.key
        deadline = (now - patience.caches if kind in kinds.CACHES else before).timestamp()
        if not kinds.is_known(file.key) or (kind in kinds.LASTING and not kinds.is_lasting(file.key)):
            collected.unknown.add(file)
        elif owner in used or file.key in counted:
            continue
        elif (
            owner not in awaiting and file.modified < deadline and (dry_run or store.delete_unused(file.key, deadline))
        ):
            collected.count(file)
        else:
            collected.recent.add(file)
    if not dry_run:
        store.clear_scratch(alone=False)
    collected.rows = +collected.rows
    return collected


def _drop_artifacts(before: float, collected: Collected, *, dry_run: bool) -> Iterator[str]:
    """Those of no version: each row together with its file, whose time stands for both."""
    unused = Artifact.objects.filter(~Exists(VersionFile.objects.filter(artifact=OuterRef("pk"))))
    for artifact in list(unused.values_list("pk", flat=True)):
        key, row = store.artifact_key(artifact), unused.filter(pk=artifact)
        file = store.find(key)
        if file and file.modified >= before:
            continue
        if not dry_run:
            with writing():
                if not (row.exists() and store.delete_unused(key, before)):
                    continue
                row.delete()
        if file:
            collected.count(file)
        yield artifact


def _artifact_behind(layer: str) -> str | None:
    """None for a layer in an earlier release's format."""
    artifact = layer.partition("/")[2].partition(".")[0]
    return store.artifact_key(artifact) if layer in store.keys_of(artifact) else None
