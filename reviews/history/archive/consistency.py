"""What must hold between an archive's rows. The database's constraints see to the rest."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import pairwise

from django.db.models import Model

from meshcue.contract.feedback.anchors import Extent, MeasureAnchor, RegionAnchor, SurfaceAnchor
from meshcue.contract.files.project_archive import damaged
from meshcue.contract.names import label_of
from models3d import pools
from models3d.jobs import Running
from models3d.models import Artifact
from models3d.tasks import restoring
from models3d.tasks.restoring import Claim
from reviews.history.archive import tables
from reviews.history.archive.rows import Records, Row, VersionFileRow
from reviews.models import Person


def check_rows(records: Records) -> None:
    for name, rows in records:
        _require(all(one.id < later.id for one, later in pairwise(rows)), f"its {name} are out of order")
    listed: dict[type[Model], Sequence[Row]] = {Person: records.people, Artifact: records.artifacts}
    listed |= {table.model: getattr(records, table.name) for table in tables.OWNED}
    ids = {model: {None, *(row.id for row in rows)} for model, rows in listed.items()}
    for table in (tables.PROJECT, *tables.OWNED):
        for field, model in tables.relations(table).items():
            known = all(getattr(row, field) in ids[model] for row in getattr(records, table.name))
            _require(known, f"the `{field}` of one of its {table.name} is missing")
    for name in ("versions", "submissions"):
        # The next one is numbered by counting these.
        numbers = [row.number for row in getattr(records, name)]
        _require(numbers == list(range(1, len(numbers) + 1)), f"its {name} are not numbered from 1")
    _require(all((row.parent or 0) < row.id for row in records.versions), "a version is older than its parent")
    _require(len(files_by_version(records)) == len(records.versions), "a version has no file")
    _require({row.artifact for row in records.files} == ids[Artifact] - {None}, "a model is in no version")
    kinds = all(mark.kind == (mark.anchors[1].type if mark.anchors[1:] else "pin") for mark in records.marks)
    _require(kinds, "a mark is not of the kind that it says")


def files_by_version(records: Records) -> dict[int, list[VersionFileRow]]:
    found = defaultdict(list)
    for row in sorted(records.files, key=lambda row: row.position):
        found[row.version].append(row)
    return found


def check_places(records: Records, artifacts: Mapping[int, Artifact], job: Running) -> None:
    """That every anchor names the triangle that it was made on, in the artifacts that the project will have here."""
    files, claims = files_by_version(records), defaultdict(list)
    for rows in files.values():
        first_part_id = 0
        for row in rows:
            _require(row.first_part_id == first_part_id, f"the parts of {row.name} are numbered wrongly")
            first_part_id += artifacts[row.artifact].part_ids
    for version, claim in _claims(records):
        row = next((row for row in reversed(files[version]) if row.first_part_id <= claim.part), files[version][0])
        within = Claim(claim.whose, claim.part - row.first_part_id, claim.face, claim.corners)
        claims[artifacts[row.artifact].key].append(within)
    for key, own in claims.items():
        if untrue := pools.imports.run(partial(restoring.first_untrue, key, own), about=key, check=job.check):
            raise damaged(f"mark {untrue.whose} does not lie on its model")


def _claims(records: Records) -> Iterator[tuple[int, Claim]]:
    """Each with its version, in whose part ids it is."""
    labels = {mark.id: label_of(mark.number) for mark in records.marks}
    for mark in records.marks:
        yield from ((mark.version, claim) for claim in _claims_in(labels[mark.id], mark.anchors))
    for placement in records.placements:
        yield from ((placement.version, claim) for claim in _claims_in(labels[placement.mark], placement.anchors or ()))
    for submission in records.submissions:
        for frozen in submission.frozen_marks:
            yield submission.version, Claim(frozen.label, frozen.part_id, frozen.face, frozen.triangle)


def _claims_in(label: str, anchors: Iterable[SurfaceAnchor | Extent]) -> Iterator[Claim]:
    for anchor in anchors:
        match anchor:
            case SurfaceAnchor():
                yield Claim(label, anchor.part_id, anchor.face, anchor.triangle)
            case MeasureAnchor():
                yield from _claims_in(label, (thing.place for thing in anchor.things))
            case RegionAnchor():
                for patch in anchor.coverage or ():
                    last = max([sum(patch.runs[-2:]) - 1, 0, *(cells.face for cells in patch.partial or ())])
                    yield Claim(label, patch.part_id, last)


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise damaged(otherwise)
