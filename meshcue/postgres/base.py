import json
import re
import time
from collections.abc import Callable
from typing import Any

import psycopg
from django.db.backends.postgresql import base, operations
from psycopg.types.json import Jsonb
from psycopg_pool import PoolTimeout

_BUSY_SECONDS = 30
# Names in model files can hold both, and Postgres stores neither.
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(value: Any) -> Any:
    if isinstance(value, str):
        return _UNSTORABLE.sub("\ufffd", value)
    if isinstance(value, list | tuple):
        return [storable(item) for item in value]
    if isinstance(value, dict):
        return {storable(key): storable(item) for key, item in value.items()}
    return value


def _execute(execute: Callable[..., Any], sql: str, parameters: Any, many: bool, context: Any) -> Any:
    return execute(sql, storable(parameters), many, context)


class DatabaseOperations(operations.DatabaseOperations):
    def adapt_json_value(self, value: Any, encoder: type[json.JSONEncoder] | None) -> Any:
        text = json.dumps(value, cls=encoder)
        if "\\u0000" in text or "\\ud" in text:
            text = json.dumps(storable(json.loads(text)))
        return Jsonb(text, dumps=str)


class DatabaseWrapper(base.DatabaseWrapper):
    # SQLite ignores a column's length, so a row that it took must fit here too. The contract limits what callers send.
    data_types = base.DatabaseWrapper.data_types | {"CharField": "varchar"}
    ops_class = DatabaseOperations

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(_execute)

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        pool = self.pool  # type: ignore[attr-defined]
        connection = self._from_pool(pool, conn_params)
        try:
            pool.check_connection(connection)
        except psycopg.OperationalError:
            # After a restart all are dead. The pool's own check would try them one by one, with growing pauses.
            pool.putconn(connection)
            pool.drain()
            return self._from_pool(pool, conn_params)
        return connection

    def _from_pool(self, pool: Any, parameters: dict[str, Any]) -> Any:
        """Gives up at the pool's time-out when Postgres cannot be reached, but waits longer for a busy pool."""
        deadline = time.monotonic() + _BUSY_SECONDS
        failures = pool.get_stats().get("connections_errors")
        while True:
            try:
                return super().get_new_connection(parameters)
            except PoolTimeout:
                if pool.get_stats().get("connections_errors") != failures or time.monotonic() > deadline:
                    raise
