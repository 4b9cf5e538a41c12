"""The base of everything that crosses the wire."""

from typing import Any

from pydantic import BaseModel, ConfigDict

Point = tuple[float, float, float]
Bounds = tuple[Point, Point]


class Message(BaseModel):
    model_config = ConfigDict(
        frozen=True,
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        # A command uses few of the messages, and building them all would double its start-up time.
        defer_build=True,
    )

    def wire(self) -> dict[str, Any]:
        """As JSON data. A field that is None is left out, unless it is a required one of this message."""
        nulls = {name: None for name, field in type(self).model_fields.items() if field.is_required()}
        return nulls | self.model_dump(mode="json", exclude_none=True)
