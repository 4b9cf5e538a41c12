"""Running checks on stored artifacts, and drawing their maps."""

import faulthandler
import hashlib
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from meshcue.contract.message import Message, Point
from meshcue.contract.quality.checks import CheckResult, MapKind, Mode
from meshcue.contract.quality.profiles import Level, Limits
from models3d import store
from models3d.tasks import scenes

if TYPE_CHECKING:
    from models3d.geometry.checks.subject import Subject

# Raised whenever a check would give another result, so that stored reports and maps are made again.
CHECKS_VERSION = 3


class CheckedFile(Message):
    artifact: str
    stand: tuple[float, ...]
    """4 × 4, column-major: to millimetres with Z up."""
    package: str | None = None
    """For a 3MF: the hash of its bytes, where a slicer's settings may be."""


class Order(Message):
    """Everything that a result depends on, apart from its level."""

    files: tuple[CheckedFile, ...]
    limits: Limits
    unit: str = "mm"
    together: bool = False
    bed_faces: tuple[tuple[int, Point], ...] = ()

    def key(self, *more: object) -> str:
        words = [CHECKS_VERSION, self.model_dump_json(exclude={"limits": {"seconds"}}), *more]
        return f"checks/{hashlib.sha256(repr(words).encode()).hexdigest()}"


def run_quick(order: Order, levels: dict[str, Level], mode: Mode) -> tuple[list[CheckResult], list[str]]:
    """The quick checks' results, and the ids of the slow ones that are due."""
    from models3d.geometry.checks.registry import CHECKS

    due, subject = due_ids(levels, mode), subject_of(order)
    slow = [check_id for check_id in due if CHECKS[check_id].is_slow(subject)]
    with _time_limit(order):
        return [CHECKS[check_id].judge(subject, levels[check_id]) for check_id in due if check_id not in slow], slow


def due_ids(levels: dict[str, Level], mode: Mode) -> list[str]:
    from models3d.geometry.checks.registry import CHECKS

    named = [check for check in CHECKS.values() if check.id in levels]
    return [check.id for check in named if mode == "full" or not check.waits_for_full(levels[check.id])]


def run_one(order: Order, check_id: str, level: Level, *, last: bool) -> CheckResult:
    """The `last` of a report lets go of what its checks shared."""
    from models3d.geometry.checks.registry import CHECKS

    subject = _final_subject(order) if last else subject_of(order)
    with _time_limit(order):
        return CHECKS[check_id].judge(subject, level)


@contextmanager
def _time_limit(order: Order) -> Iterator[None]:
    """Past it the worker ends, because native code cannot be interrupted."""
    with Path(os.devnull).open("wb") as nowhere:
        faulthandler.dump_traceback_later(order.limits.seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def draw_map(order: Order, kind: MapKind) -> None:
    from models3d.geometry.checks.maps import write_map

    with store.writing(order.key(kind)) as file:
        write_map(_final_subject(order), kind, file)


def _final_subject(order: Order) -> "Subject":
    """Its trees and samples take ten times the memory of its model, so they end with this task."""
    subject = subject_of(order)
    subject_of.cache_clear()
    return subject


@lru_cache(maxsize=1)
def subject_of(order: Order) -> "Subject":
    """Kept between the tasks of one report, which share their trees and samples."""
    import numpy as np

    from models3d.geometry.checks.slicer_bed import read_slicer_project
    from models3d.geometry.checks.subject import File, Subject

    files = [
        File(
            scenes.warm(file.artifact),
            np.array(file.stand).reshape(4, 4).T,
            read_slicer_project(store.path(store.source_key(file.package))) if file.package else None,
        )
        for file in order.files
    ]
    return Subject(files, order.limits, order.unit, order.together, dict(order.bed_faces))
