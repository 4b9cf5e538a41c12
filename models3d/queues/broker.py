"""What a web process and a worker share in Redis.

Celery's message holds only an order's id, as JSON. The order and its outcome are pickles, signed with the team's secret
key and read only once the signature holds, so access to Redis is not enough to run code.
"""

import hmac
import pickle
import socket
import ssl
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from celery import Celery
from django.conf import settings
from django.utils.crypto import salted_hmac
from redis import Redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from meshcue import __version__

TASK = "meshcue.geometry"
BEAT_SECONDS = 1
# Each side renews its key every beat, and is taken to be gone when the key has run out.
ALIVE_SECONDS = 10
_SIGNATURE_BYTES = 32


@dataclass(frozen=True)
class Order:
    task: Callable[[], Any]
    about: str
    warm_up: bool


@dataclass(frozen=True)
class Outcome:
    result: Any = None
    error: Exception | None = None


@dataclass(frozen=True)
class Keys:
    id: str

    @property
    def order(self) -> str:
        """It is there for as long as its sender waits."""
        return _name("order", self.id)

    @property
    def taken(self) -> str:
        """It is there while a worker has the order."""
        return _name("taken", self.id)

    @property
    def outcome(self) -> str:
        return _name("outcome", self.id)


def queue_key(queue: str) -> str:
    return _name("queue", queue)


def workers_key(queue: str, *, here: bool = False) -> str:
    """It is there while any worker serves `queue`, or one on this machine does."""
    return _name("workers", queue, socket.gethostname() if here else "")


def _name(*words: str) -> str:
    # With the release, because a pickle names functions that another release may not have.
    return ".".join([settings.REDIS_PREFIX, __version__, *words])


def sealed(key: str, value: object) -> bytes:
    data = pickle.dumps(value)
    return _signature(key, data) + data


def unsealed(key: str, stored: bytes) -> Any:
    """None unless it was sealed for this very key."""
    signature, data = stored[:_SIGNATURE_BYTES], stored[_SIGNATURE_BYTES:]
    return pickle.loads(data) if hmac.compare_digest(signature, _signature(key, data)) else None


def _signature(key: str, data: bytes) -> bytes:
    return salted_hmac(key, data, algorithm="sha256").digest()


@cache
def redis() -> Any:
    return Redis.from_url(
        settings.REDIS_URL,
        socket_timeout=5,
        retry=Retry(NoBackoff(), 0),
        max_connections=1024,
        **settings.REDIS_OPTIONS,
    )


@cache
def celery() -> Any:
    app = Celery("meshcue", broker=settings.REDIS_URL, fixups=[])
    app.conf.update(
        accept_content=["json"],
        task_ignore_result=True,
        task_publish_retry=False,
        # Together: a worker takes no more than it can start, so an order never waits behind a busy one.
        task_acks_late=True,
        worker_prefetch_multiplier=1,
        worker_enable_remote_control=False,
        worker_enable_prefetch_count_reduction=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        worker_hijack_root_logger=False,
        worker_redirect_stdouts=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_use_ssl=settings.REDIS_URL.startswith("rediss:") and {"ssl_cert_reqs": ssl.CERT_REQUIRED},
        broker_transport_options={
            "socket_timeout": 5,
            "max_retries": 0,
            # The sender repeats a lost order, so Redis need not hear of a task's end. With this on, kombu never frees
            # the place of a task that ends while Redis is away, and a worker without places takes no order again.
            "ack_emulation": False,
            **settings.REDIS_OPTIONS,
        },
    )
    return app
