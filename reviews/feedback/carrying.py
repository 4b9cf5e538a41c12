"""Finding each mark's place on a version, once, and storing it."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.db.models import Q, QuerySet

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.feedback.anchors import SurfaceAnchor
from meshcue.contract.feedback.threads import Carry
from models3d import pools
from models3d.building import one_at_a_time
from models3d.tasks import carrying
from models3d.tasks.sides import Anchors, Carried, Side
from models3d.workers.pool import WorkerFaultError
from models3d.writing import writing
from reviews.activity import events
from reviews.models import Mark, Placement, Project, Version
from reviews.people.callers import Caller
from reviews.projects.lineage import Lineage, side_of


@dataclass(frozen=True)
class Start:
    """The version that a mark is carried from, and how it lay there."""

    version: Version
    anchors: Anchors
    carry: dict[str, Any] | None = None


def marks_on(version: Version, lineage: Lineage) -> QuerySet[Mark]:
    """Every sent mark but those made on revisions of `version`, and those that an agent took back."""
    sent = Mark.objects.filter(project=version.project_id).exclude(state=Mark.State.UNSENT)
    return sent.exclude(version__in=lineage.descendants(version.pk)).exclude(author=None, state=Mark.State.WITHDRAWN)


def unplaced(version: Version, lineage: Lineage) -> QuerySet[Mark]:
    return marks_on(version, lineage).exclude(version=version).exclude(placements__version=version)


def carry_all(version: Version, check: Callable[[], None] = lambda: None) -> None:
    lineage = Lineage.of(version.project)
    with one_at_a_time(f"carry {version.pk}"):
        by_start: dict[Version, list[tuple[Mark, Start]]] = defaultdict(list)
        waiting = list(unplaced(version, lineage).select_related("version"))
        for mark, start in zip(waiting, _starts(waiting, lineage.ancestors(version.pk)), strict=True):
            by_start[start.version].append((mark, start))
        for source, group in by_start.items():
            sides = side_of(source), side_of(version)
            carried = _carried(*sides, [start.anchors for _, start in group], check)
            placements = [
                Placement(mark=mark, version=version, anchors=result.anchors, carry=_since(start, result).wire())
                for (mark, start), result in zip(group, carried, strict=True)
            ]
            with writing(f"project {version.project.slug}"):
                # Units that were declared meanwhile make these stale, and the next reader carries them again.
                if sides == (side_of(source), side_of(version)):
                    Placement.objects.bulk_create(placements, ignore_conflicts=True)


def _carried(source: Side, target: Side, marks: list[Anchors], check: Callable[[], None]) -> list[Carried]:
    try:
        return pools.imports.run(partial(carrying.carry, source, target, marks), about=source[0].artifact, check=check)
    except MeshCueError as error:
        # Either would happen again, and the marks' notes and threads must stay readable.
        if error.code != Code.MODEL_LIMIT and not isinstance(error, WorkerFaultError):
            raise
        return [Carried("lost", None, f"It could not be carried. {error}")] * len(marks)


def anchors_on(mark: Mark, version: Version) -> Anchors | None:
    """None where it is lost, or is not carried to."""
    if mark.version_id == version.pk:
        return list(mark.anchors)
    carry_all(version)
    return mark.placements.filter(version=version).values_list("anchors", flat=True).first()


def _starts(marks: Sequence[Mark], ancestors: list[int]) -> list[Start]:
    """The nearest ancestor on which each mark has a place: a small step is easier to follow than a large one."""
    distance = {version: steps for steps, version in enumerate(ancestors)}
    earlier = Placement.objects.filter(mark__in=marks, version__in=ancestors, anchors__isnull=False)
    nearest: dict[int, int] = {}
    keeps = {mark.pk for mark in marks if mark.requirement and mark.requirement["quantity"] == "keep"}
    rows = earlier.values_list("pk", "mark", "version", "by_hand")
    for placement, mark, _, by_hand in sorted(rows, key=lambda row: distance[row[2]]):
        # "Keep as it is" is judged against the original, so that a change and its undoing cancel.
        if by_hand or mark not in keeps:
            nearest.setdefault(mark, placement)
    found = {row.mark_id: row for row in Placement.objects.filter(pk__in=nearest.values()).select_related("version")}
    return [
        Start(row.version, row.anchors or [], row.carry)
        if (row := found.get(mark.pk))
        else Start(mark.version, mark.anchors)
        for mark in marks
    ]


def _since(start: Start, step: Carried) -> Carry:
    """One step joined to those before it, so that a change stays told until the next one."""
    before = Carry.model_validate(start.carry) if start.carry else None
    if before and step.status == "unchanged":
        told = ", ".join(filter(None, [before.text, step.text])) or None
        return before.model_copy(
            update={"placed_by": None, "text": told, "with_model": (before.with_model and not step.text) or None}
        )
    since = before.since if before and before.status == "unchanged" else start.version.name
    return Carry.model_validate(vars(step) | {"from": since, "with_model": step.with_model or None})


def put_back(mark: Mark, version: Version, place: SurfaceAnchor, name: str) -> Placement:
    """Not yet saved."""
    sides = side_of(mark.version), side_of(version)
    result = pools.interactive.run(partial(carrying.put_back, *sides, mark.anchors, place.wire()))
    carry = _since(Start(mark.version, mark.anchors), result).model_copy(update={"placed_by": name})
    return Placement(mark=mark, version=version, anchors=result.anchors, carry=carry.wire(), by_hand=True)


def keep_by_hand(caller: Caller, project: Project, placement: Placement) -> None:
    """Later versions were carried from the old place, so they are carried again."""
    later = Q(version__in=Lineage.of(project).descendants(placement.version_id), by_hand=False)
    placement.mark.placements.filter(later | Q(version=placement.version)).delete()
    placement.save()
    events.record(project, "marked", caller, version=placement.version.name, mark=placement.mark.label)


def forget(version: Version) -> None:
    """After its units or up axis have changed: whatever was carried to it, from it or through it."""
    touched = Lineage.of(version.project).descendants(version.pk) | {version.pk}
    Placement.objects.filter(Q(version__in=touched) | Q(mark__version=version), by_hand=False).delete()
