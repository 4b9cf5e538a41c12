from collections import Counter
from typing import Any

from django.db.models import Count, QuerySet


def count_by(rows: QuerySet[Any], field: str) -> Counter[int]:
    """How many of `rows` refer to each row through the foreign key `field`, in one query."""
    return Counter(dict(rows.order_by().values_list(field).annotate(Count("pk"))))
