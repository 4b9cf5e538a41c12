import json
from typing import Any

from django.db import models


class VerbatimJSONField(models.JSONField):
    """JSON that is only stored and handed back. Postgres's own type would reorder its keys and respell its numbers."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value)
