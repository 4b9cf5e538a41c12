"""A web process's side: a pool whose workers are elsewhere."""

import secrets
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from kombu.exceptions import OperationalError
from redis import RedisError

from meshcue.contract.errors import Code, MeshCueError
from models3d.queues import broker
from models3d.queues.broker import Keys, Order, Outcome
from models3d.workers.pool import stopping

T = TypeVar("T")
_WATCH_SECONDS = 0.1
# Long enough for Redis to restart, and for the workers to show themselves again.
_PATIENCE_SECONDS = 8
_LOST_SECONDS = 3


def require_redis() -> None:
    try:
        broker.redis().ping()
    except (RedisError, ValueError) as error:
        cause = f"Redis cannot be reached: {error}"
        raise MeshCueError(Code.SERVER_UNAVAILABLE, cause, "Start Redis, or mend REDIS_URL.") from None


class QueuedPool:
    """As `Pool`. Tasks only compute and store, so one that Redis has lost is simply sent again."""

    busy = False

    def __init__(self, queue: str) -> None:
        self._queue = queue
        self._stopped = False

    def has_workers(self, *, here: bool = False) -> bool:
        with suppress(RedisError):
            return bool(broker.redis().exists(broker.workers_key(self._queue, here=here)))
        return False

    def start_one(self, modules: tuple[str, ...] = ()) -> None:
        """Workers start their own processes."""

    def run(self, task: Callable[[], T], *, about: str = "", check: Callable[[], None] = lambda: None) -> T:
        result: T = self._run(Order(task, about, warm_up=False), check)
        return result

    def warm_up(self, task: Callable[[], object], about: str) -> None:
        self._run(Order(task, about, warm_up=True), lambda: None)

    def stop(self) -> None:
        self._stopped = True

    def _run(self, order: Order, callers_check: Callable[[], None]) -> Any:
        def check() -> None:
            if self._stopped:
                raise stopping()
            callers_check()

        outcome, failing_since, failed = None, 0.0, 0.0
        while outcome is None:
            keys = Keys(secrets.token_hex(16))
            try:
                outcome = self._attempt(keys, order, check)
            except (RedisError, OperationalError):
                now = time.monotonic()
                failing_since, failed = now if now - failed > _PATIENCE_SECONDS else failing_since, now
                if now - failing_since > _PATIENCE_SECONDS:
                    cause = "The server cannot reach Redis, through which geometry goes."
                    raise MeshCueError(Code.SERVER_UNAVAILABLE, cause, "Call again shortly.") from None
                check()
                time.sleep(2 * _WATCH_SECONDS)
            finally:
                if outcome is None:
                    # The worker sees this and stops.
                    with suppress(RedisError):
                        broker.redis().delete(keys.order)
        if outcome.error:
            raise outcome.error
        return outcome.result

    def _attempt(self, keys: Keys, order: Order, check: Callable[[], None]) -> Outcome | None:
        """None when the order was lost."""
        redis, queue = broker.redis(), broker.queue_key(self._queue)
        redis.set(keys.order, broker.sealed(keys.order, order), ex=broker.ALIVE_SECONDS)
        broker.celery().send_task(broker.TASK, [keys.id], queue=queue)
        looked = served = queued = time.monotonic()
        was_taken = False
        while not (popped := redis.blpop([keys.outcome], _WATCH_SECONDS)):
            check()
            if (now := time.monotonic()) - looked < broker.BEAT_SECONDS:
                continue
            looked = now
            look = redis.pipeline().expire(keys.order, broker.ALIVE_SECONDS).exists(keys.taken, keys.outcome)
            wanted, taken, waiting, workers = look.llen(queue).exists(broker.workers_key(self._queue)).execute()
            if taken and (wanted or redis.exists(keys.outcome)):
                was_taken = True
                continue
            served, queued = now if workers else served, now if waiting else queued
            if not wanted or (not was_taken and now - queued > _LOST_SECONDS):
                return None
            if was_taken:
                raise MeshCueError(Code.WORKER_FAILED, "The worker stopped during this work.", "Call again.")
            if now - served > _PATIENCE_SECONDS:
                cause = f"No worker is running for the queue `{self._queue}`."
                remedy = "Start `meshcue worker`, of this release and with this server's settings, and call again."
                raise MeshCueError(Code.SERVER_UNAVAILABLE, cause, remedy)
        outcome: Outcome | None = broker.unsealed(keys.outcome, popped[1])
        if outcome is None:
            cause = "An answer in Redis was not signed by one of this team's workers."
            raise MeshCueError(Code.WORKER_FAILED, cause, "Call again, and find out what else writes to Redis.")
        return outcome
