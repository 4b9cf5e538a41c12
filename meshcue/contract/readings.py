"""The dimensions that a mark's anchors hold, for judging a requirement."""

from dataclasses import dataclass
from typing import Any

from meshcue.contract.requirements import Quantity


@dataclass(frozen=True)
class Reading:
    value: float
    """In the file's units, or degrees."""
    uncertainty: float = 0
    """The true value lies within this much of it."""


def readings_of(anchors: list[dict[str, Any]]) -> dict[Quantity, Reading]:
    place = anchors[0]
    feature = place.get("feature", {})
    doubt = 3 * feature.get("residual", 0)
    found: dict[Quantity, Reading] = {}
    if "diameter" in feature or "radius" in feature:
        radius = feature.get("radius") or feature["diameter"] / 2
        found |= {"diameter": Reading(2 * radius, 2 * doubt), "radius": Reading(radius, doubt)}
    sources: dict[Quantity, float | None] = {
        "depth": feature.get("depth", feature.get("height")),
        "width": feature.get("width", feature.get("across_flats")),
        "angle": feature.get("angle"),
        "thickness": place.get("thickness"),
    }
    return found | {quantity: Reading(value, doubt) for quantity, value in sources.items() if value is not None}
