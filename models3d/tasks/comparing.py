"""Comparing two versions into the store, and tying marks to a stored comparison."""

import hashlib
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from meshcue.contract.shapes.differences import Differences
from models3d import store
from models3d.tasks import carrying
from models3d.tasks.sides import Anchors, Side

if TYPE_CHECKING:
    from models3d.geometry.comparing.study import Study

# Raised whenever a comparison would come out otherwise, so that stored ones are made again.
COMPARING_VERSION = 5


@dataclass(frozen=True)
class Order:
    """Everything that a comparison depends on."""

    old: Side
    new: Side
    units: str
    stands: tuple[tuple[float, ...], ...]
    """For each new file: 4 × 4, column-major, to its version's stage."""
    tolerance: float | None = None
    align: bool = False
    apart: bool = False
    """A version has files that stand side by side, so nothing is measured from one to another."""

    def key(self, suffix: str) -> str:
        return f"comparisons/{suffix}/{hashlib.sha256(repr((COMPARING_VERSION, self)).encode()).hexdigest()}"


@dataclass(frozen=True)
class Claim:
    """A mark as it lies on one of the two versions."""

    label: str
    on_new: bool
    anchors: Anchors
    quantity: str | None = None
    """Of its requirement."""


@lru_cache(maxsize=1)
def study_of(order: Order) -> "Study":
    """Kept for the map and the pictures that tend to follow."""
    from models3d.geometry.comparing.study import Study

    old, new = carrying.models_of(order.old), carrying.models_of(order.new)
    match = partial(carrying.matching_of, order.old, order.new)
    return Study(old, new, match, order.tolerance, align=order.align, apart=order.apart)


def compare(order: Order) -> None:
    from models3d.geometry.comparing.report import report_of

    report = report_of(study_of(order), order)
    with store.writing(order.key("json")) as file:
        file.write(report.model_dump_json().encode())


def draw_map(order: Order) -> None:
    from models3d.geometry.comparing.maps import write_map
    from models3d.tasks.rendering import prune

    with store.writing(order.key("map")) as file:
        write_map(study_of(order), order, file)
    prune(order.key("map"))


def tied(order: Order, claims: list[Claim]) -> tuple[Differences, list[list[float]]]:
    from models3d.geometry.comparing.report import Report
    from models3d.geometry.comparing.ties import with_marks

    report = Report.model_validate_json(store.path(order.key("json")).read_bytes())
    changes = with_marks(report.differences.changes, report.footprints, claims)
    return report.differences.model_copy(update={"changes": changes}), report.stages
