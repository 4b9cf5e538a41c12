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
        """As JSON data. Fields that are None are left out."""
        return self.model_dump(mode="json", exclude_none=True)
