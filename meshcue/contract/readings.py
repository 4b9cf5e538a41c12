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
    place, extent = anchors[0], anchors[-1]
    if extent["type"] == "measure":
        return _measured(extent)
    if extent["type"] == "edge" and (radius := extent.get("radius")):
        return _at(place) | {"diameter": Reading(2 * radius), "radius": Reading(radius)}
    return _at(place)


def _measured(measurement: dict[str, Any]) -> dict[Quantity, Reading]:
    sources: dict[Quantity, float | None] = {
        "distance": measurement.get("center_distance", measurement.get("distance", measurement.get("length"))),
        "clearance": measurement.get("distance"),
        "diameter": measurement.get("diameter"),
        "radius": measurement.get("radius"),
        "depth": measurement.get("depth", measurement.get("height")),
        "width": measurement.get("width", measurement.get("across_flats")),
        "thickness": measurement.get("thickness"),
        "angle": measurement.get("angle"),
    }
    doubts = {"diameter": 2 * measurement["uncertainty"], "angle": 0}
    return {
        quantity: Reading(value, doubts.get(quantity, measurement["uncertainty"]))
        for quantity, value in sources.items()
        if value is not None
    }


def _at(place: dict[str, Any]) -> dict[Quantity, Reading]:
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
