"""Two versions compared by a worker, once, and the marks that ask for what differs."""

from collections.abc import Callable
from functools import partial

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.shapes.differences import Differences
from models3d import pools, store
from models3d.building import one_at_a_time
from models3d.jobs import Running
from models3d.tasks import comparing
from models3d.tasks.comparing import Claim, Order
from reviews.drawing import stage
from reviews.feedback import tracking
from reviews.models import Mark, Placement, Version
from reviews.projects import versions
from reviews.projects.lineage import Lineage, side_of
from reviews.sources import fulfilling

_ASK_NOTHING = (Mark.State.UNSENT, Mark.State.WITHDRAWN, Mark.State.SUPERSEDED)


def against_of(version: Version, name: str | None) -> Version:
    if name:
        return versions.find(version.project, name)
    if version.parent is None:
        remedy = "Publish another version first, or name one as `against`."
        raise MeshCueError(Code.INVALID_INPUT, f"{version.name} has no parent to compare it with.", remedy)
    return version.parent


def order_of(version: Version, against: Version, tolerance: float | None, *, align: bool) -> Order:
    files = versions.files_of(version)
    stands = tuple(tuple(stand.matrix()) for stand in stage.stands(version, files))
    old, new = side_of(against), side_of(version)
    sides = (against, old), (version, new)
    apart = any(len(side) > 1 and one.layout != Version.Layout.IN_PLACE for one, side in sides)
    return Order(old, new, files[0].units, stands, tolerance, align, apart)


def compare(version: Version, against: Version, order: Order, job: Running) -> tuple[Differences, list[list[float]]]:
    """With the matrices that put the files of `against` on this version's stage."""
    for one in (against, version):
        tracking.settle(one, job)
    _build(order.key("json"), partial(comparing.compare, order), order, job)
    found, stages = pools.interactive.run(partial(comparing.tied, order, _claims(version, against)), check=job.check)
    if fulfilling.is_as_proposed(version, against):
        requested = [change.model_copy(update={"unrequested": None}) for change in found.changes]
        found = found.model_copy(update={"changes": requested})
    return found, stages


def map_key(order: Order, job: Running) -> str:
    return _build(order.key("map"), partial(comparing.draw_map, order), order, job)


def _build(key: str, task: Callable[[], None], order: Order, job: Running) -> str:
    with one_at_a_time(key):
        if not store.touch(key):
            # The worker that carried the marks has matched these versions already.
            pools.imports.run(task, about=order.old[0].artifact, check=job.check)
    return key


def _claims(version: Version, against: Version) -> list[Claim]:
    """A mark cannot have asked for a change that it came after, or that came after it was verified."""
    lineage = Lineage.of(version.project)
    earlier, later = sorted((version.pk, against.pk))
    marks = (
        version.project.marks.exclude(state__in=_ASK_NOTHING)
        .exclude(version__in=lineage.descendants(later) | {later})
        .exclude(state=Mark.State.VERIFIED, verified_on__in=[earlier, *lineage.ancestors(earlier)])
    )
    placements = Placement.objects.filter(mark__in=marks, version__in=(earlier, later))
    carried = {(mark, on): anchors for mark, on, anchors in placements.values_list("mark", "version", "anchors")}
    claims = []
    for mark in marks:
        quantity = mark.requirement["quantity"] if mark.requirement else None
        for one in (against, version):
            anchors = mark.anchors if mark.version_id == one.pk else carried.get((mark.pk, one.pk))
            if anchors and quantity != "keep":
                claims.append(Claim(mark.label, one is version, anchors, quantity))
    return claims
