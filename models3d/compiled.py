"""Queries that are compiled once.

Django takes ten times as long to build and compile a small query as the database takes to answer it. This is for the
few that every request makes.
"""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from inspect import signature
from typing import Any, Generic, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Model, QuerySet
from django.db.models.expressions import RawSQL

Row = TypeVar("Row")
Value = Model | datetime | int | str | None


@dataclass(frozen=True)
class _Blank:
    position: int


class Compiled(Generic[Row]):
    """Made from a function that gives a query set, and called in its place for the rows.

    The function runs once, on placeholders: it may only put its arguments in lookups, and must not read the clock.
    A None matches no row, as in SQL.
    """

    def __init__(self, build: Callable[..., QuerySet[Any, Row]]) -> None:
        self._build = build

    @cached_property
    def _compiled(self) -> tuple[Any, Any, str, tuple[object, ...]]:
        blanks = [RawSQL("%s", [_Blank(position)]) for position in range(len(signature(self._build).parameters))]
        rows = self._build(*blanks)
        compiler: Any = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        sql, parameters = compiler.as_sql()
        converters = compiler.get_converters([column[0] for column in compiler.select[: compiler.col_count]])
        compiler.get_converters = lambda columns: converters
        return rows, compiler, sql, parameters

    def __call__(self, *values: Value) -> list[Row]:
        rows, shared, sql, parameters = self._compiled
        compiler = copy(shared)
        compiler.connection = connections[DEFAULT_DB_ALIAS]
        given = [_adapted(value, compiler.connection) for value in values]
        filled = [given[each.position] if isinstance(each, _Blank) else each for each in parameters]
        compiler.as_sql = lambda: (sql, filled)
        return list(rows._iterable_class(_Rows(rows, compiler)))

    def first(self, *values: Value) -> Row | None:
        return next(iter(self(*values)), None)


class _Rows:
    """Stands for both the query set and its query, as Django's row builders use them."""

    db = DEFAULT_DB_ALIAS

    def __init__(self, rows: Any, compiler: Any) -> None:
        self.model, self._known_related_objects, self._compiler = rows.model, rows._known_related_objects, compiler

    @property
    def query(self) -> "_Rows":
        return self

    def get_compiler(self, using: str) -> Any:
        return self._compiler


def _adapted(value: Value, connection: Any) -> object:
    if isinstance(value, datetime):
        return connection.ops.adapt_datetimefield_value(value)
    return value.pk if isinstance(value, Model) else value
