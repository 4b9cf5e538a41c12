"""A worker's side: Celery hands each order to a thread, which runs it in the pool that the embedded server has."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from celery import bootsteps, signals
from redis import RedisError

from meshcue.contract.errors import Code, MeshCueError
from models3d import pools
from models3d.queues import broker
from models3d.queues.broker import Keys, Order, Outcome
from models3d.workers.pool import Pool

_WAKE_SECONDS = 0.02


class _Waker(bootsteps.StartStopStep):  # type: ignore[misc]
    """Celery's loop sleeps for up to a second before it sees that a thread is free for the next order."""

    def start(self, consumer: Any) -> None:
        self._timer = consumer.timer.call_repeatedly(_WAKE_SECONDS, lambda: None)

    def stop(self, consumer: Any) -> None:
        if timer := getattr(self, "_timer", None):
            timer.cancel()

    shutdown = stop


def serve(queue: str, ready: Callable[[], None]) -> None:
    """Until SIGTERM, after which it finishes the orders that it has."""
    pool, app = pools.local(queue), broker.celery()
    pool.start_one(pools.FOR_ALL_MARKS if queue == "interactive" else ())

    def fulfil(order_id: str) -> None:
        _fulfil(pool, Keys(order_id))

    app.task(name=broker.TASK)(fulfil)
    app.steps["consumer"].add(_Waker)

    def announce(**unused: Any) -> None:
        _show(queue)
        threading.Thread(target=_keep_showing, args=[queue], daemon=True).start()
        ready()

    signals.worker_ready.connect(announce)
    # A receiver makes Celery leave logging as it is.
    signals.setup_logging.connect(lambda **unused: None, weak=False)
    # Celery's own process pool limits neither memory during a task nor the life of an orphan.
    options = {"pool": "threads", "concurrency": pools.SIZE, "queues": [broker.queue_key(queue)], "quiet": True}
    try:
        app.Worker(**options, without_gossip=True, without_mingle=True, without_heartbeat=True).start()
    finally:
        pool.stop()


def _show(queue: str) -> None:
    with suppress(RedisError):
        for here in (False, True):
            broker.redis().set(broker.workers_key(queue, here=here), 1, ex=broker.ALIVE_SECONDS // 2)


def _keep_showing(queue: str) -> None:
    while True:
        time.sleep(broker.BEAT_SECONDS)
        _show(queue)


def _fulfil(pool: Pool, keys: Keys) -> None:
    redis = broker.redis()
    stored, first = redis.pipeline().get(keys.order).set(keys.taken, 1, ex=broker.ALIVE_SECONDS, nx=True).execute()
    # Its sender has given up, or Celery has delivered it again after a lost connection.
    if not (stored and first):
        return
    order: Order | None = broker.unsealed(keys.order, stored)
    if order is None:
        logging.getLogger(__name__).error("An order in Redis was not signed with this team's key, and was dropped")
        return
    done, unwanted = threading.Event(), threading.Event()
    threading.Thread(target=_attend, args=[keys, done, unwanted], daemon=True).start()

    def check() -> None:
        if unwanted.is_set():
            raise MeshCueError(Code.SERVER_UNAVAILABLE, "The worker lost touch with the server.", "Call again.")

    try:
        if order.warm_up:
            pool.warm_up(order.task, order.about)
            outcome = Outcome()
        else:
            outcome = Outcome(pool.run(order.task, about=order.about, check=check))
    except Exception as error:
        if not isinstance(error, MeshCueError):
            logging.getLogger(__name__).exception("A task failed")
        outcome = Outcome(error=error)
    finally:
        done.set()
    if not unwanted.is_set():
        ending = redis.pipeline().rpush(keys.outcome, broker.sealed(keys.outcome, outcome))
        ending.expire(keys.outcome, 6 * broker.ALIVE_SECONDS).delete(keys.order).execute()


def _attend(keys: Keys, done: threading.Event, unwanted: threading.Event) -> None:
    """In its own thread, because the pool makes no checks while a process starts."""
    while not done.wait(broker.BEAT_SECONDS / 4):
        with suppress(RedisError):
            beat = broker.redis().pipeline().set(keys.taken, 1, ex=broker.ALIVE_SECONDS)
            _, wanted = beat.exists(keys.order).execute()
            if not wanted:
                unwanted.set()
