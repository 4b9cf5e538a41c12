from typing import Any

from django.db import models
from django.db.backends.ddl_references import Statement


class NotesIndex(models.Index):
    """A narrow copy of a table's notes, which a search reads in place of rows that are mostly geometry.

    Only SQLite has it. Postgres refuses an index entry as long as a note can be.
    """

    def create_sql(self, model: type[models.Model], schema_editor: Any, using: str = "", **options: Any) -> Statement:
        if schema_editor.connection.vendor != "sqlite":
            return Statement("SELECT 1")
        return super().create_sql(model, schema_editor, using, **options)
