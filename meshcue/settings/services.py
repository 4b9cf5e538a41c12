"""The database, the channel layer and the workers."""

import hashlib
from typing import Any

from meshcue.contract import limits
from meshcue.contract.errors import Code, MeshCueError
from meshcue.extras import require_server_extra
from meshcue.settings.base import HOME, SECRET_KEY, env
from meshcue.settings.numbers import whole_number

IMPORT_SECONDS = whole_number("MESHCUE_IMPORT_SECONDS", 600)
INTERACTIVE_SECONDS = whole_number("MESHCUE_INTERACTIVE_SECONDS", limits.WAIT_SECONDS)
WORKER_BYTES = whole_number("MESHCUE_WORKER_MIB", 6144) * limits.MIB
WORKER_PROCESSES = whole_number("MESHCUE_WORKER_PROCESSES", 0, least=0)
LEASE_SECONDS = whole_number("MESHCUE_LEASE_SECONDS", 30)
REPLACE_SECRET_KEY: bool = env.bool("MESHCUE_REPLACE_SECRET_KEY", default=False)


def _address(name: str, *schemes: str) -> str:
    address: str = env.str(name, default="").strip()
    if address and not address.startswith(schemes):
        cause = f"{name} is set, but does not start with {' or '.join(schemes)}."
        raise MeshCueError(Code.INVALID_INPUT, cause, "Mend it, or unset it if it is meant for another program.")
    return address


def _postgres(address: str) -> dict[str, Any]:
    require_server_extra("DATABASE_URL", "psycopg", "psycopg_pool")
    try:
        database: dict[str, Any] = env.db_url_config(address, engine="meshcue.postgres")
    except ValueError:
        database = {}
    if not database.get("NAME"):
        remedy = "Write postgres://USER:PASSWORD@HOST:PORT/NAME, with the password percent-encoded."
        raise MeshCueError(Code.INVALID_INPUT, "DATABASE_URL cannot be read, or names no database.", remedy)
    most = whole_number("MESHCUE_DATABASE_CONNECTIONS", 16)
    options = {
        "connect_timeout": 5,
        "tcp_user_timeout": 15_000,
        # That limit holds only for unacknowledged data. A query that awaits its answer has none without these probes.
        "keepalives_idle": 5,
        "keepalives_interval": 5,
        # A short `reconnect_timeout`: the pauses between attempts double, and the next caller starts them afresh.
        "pool": {"min_size": min(2, most), "max_size": most, "timeout": 5, "reconnect_timeout": 2},
    }
    return database | {"ENGINE": "meshcue.postgres", "OPTIONS": options | database.get("OPTIONS", {})}


_SQLITE = {
    "ENGINE": "django.db.backends.sqlite3",
    "NAME": HOME.path / "meshcue.sqlite3",
    "OPTIONS": {
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # Each thread has a cache, in KiB, and any other's write empties it. The system's own cache serves them all.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON; PRAGMA cache_size=-256",
    },
}
_DATABASE_URL = _address("DATABASE_URL", "postgres://", "postgresql://")
ON_POSTGRES = bool(_DATABASE_URL)
DATABASES = {"default": _postgres(_DATABASE_URL) if ON_POSTGRES else _SQLITE}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

REDIS_URL = _address("REDIS_URL", "redis://", "rediss://")
# Teams that share one Redis never see each other's hints or tasks.
REDIS_PREFIX = "meshcue." + hashlib.sha256(f"{DATABASES['default']['NAME']} {SECRET_KEY}".encode()).hexdigest()[:12]
REDIS_OPTIONS: dict[str, Any] = {"socket_connect_timeout": 2, "socket_keepalive": True}
CHANNEL_LAYERS: dict[str, Any] = {"default": {"BACKEND": "reviews.activity.layer.LocalLayer"}}
if REDIS_URL:
    require_server_extra("REDIS_URL", "celery", "channels_redis")
    CHANNEL_LAYERS["shared"] = {
        "BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer",
        "CONFIG": {"hosts": [{"address": REDIS_URL, **REDIS_OPTIONS}], "prefix": REDIS_PREFIX},
    }
