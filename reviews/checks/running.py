"""The checks on geometry, run by workers. Results are stored by all that they depend on, unless one is unfinished."""

import time
from collections.abc import Callable
from functools import partial
from typing import TypeVar

from pydantic import TypeAdapter

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.quality.checks import CheckResult, MapKind, Mode
from meshcue.contract.quality.profiles import Level
from models3d import pools, store
from models3d.building import one_at_a_time
from models3d.findings import unfinished
from models3d.jobs import Running
from models3d.tasks import checks
from models3d.tasks.checks import Order
from models3d.workers.pool import WorkerFaultError

T = TypeVar("T")
_RESULTS = TypeAdapter(list[CheckResult])
_MISHAPS = (Code.WORKER_FAILED, Code.MODEL_LIMIT)


def results_of(order: Order, levels: dict[str, Level], mode: Mode, job: Running) -> list[CheckResult]:
    key = order.key(sorted(levels.items()), mode)
    with one_at_a_time(key):
        if store.touch(key):
            return _RESULTS.validate_json(store.path(key).read_bytes())
        try:
            results, slow = _run(order, partial(checks.run_quick, order, levels, mode), job)
        except MeshCueError as error:
            if error.code not in _MISHAPS:
                raise
            # One at a time, so that only the check that is to blame is skipped.
            results, slow = [], _run(order, partial(checks.due_ids, levels, mode), job)
        results += [_alone(order, check_id, levels[check_id], job, last=check_id == slow[-1]) for check_id in slow]
        if not any(result.unfinished for result in results):
            with store.writing(key) as file:
                file.write(_RESULTS.dump_json(results, exclude_none=True))
        return results


def map_key(order: Order, kind: MapKind, job: Running) -> str:
    key = order.key(kind)
    with one_at_a_time(key):
        if not store.touch(key):
            _run(order, partial(checks.draw_map, order, kind), job)
    return key


def _alone(order: Order, check_id: str, level: Level, job: Running, *, last: bool) -> CheckResult:
    job.report(f"Checking {check_id}")
    start = time.monotonic()
    try:
        return _run(order, partial(checks.run_one, order, check_id, level, last=last), job)
    except MeshCueError as error:
        if error.code not in _MISHAPS:
            raise
        crashed = error.code != Code.WORKER_FAILED or isinstance(error, WorkerFaultError)
        if crashed or time.monotonic() - start < order.limits.seconds:
            return unfinished(check_id, str(error))
        return unfinished(check_id, f"It took longer than its time limit of {order.limits.seconds:g} s.")


def _run(order: Order, task: Callable[[], T], job: Running) -> T:
    """Never in the interactive pool, so that no check delays a pick."""
    return pools.imports.run(task, about=order.files[0].artifact, check=job.check)
