"""The dimensions that a mark's anchors hold, for judging a requirement. None may seem more certain than it is."""

import math
from dataclasses import dataclass
from typing import Any

from meshcue.contract.feedback.requirements import Quantity

# In root mean square residuals: how far a fitted surface may lie from the true one.
_SPREAD = 3
# An arc tells its radius only by its sag, which is under a third of it on a quarter circle and less on a shorter one.
_ARC_LEVER = {"fillet": 4, "torus": 4, "cylinder": 10}
_STORED_DIGITS = 5e-6


@dataclass(frozen=True)
class Reading:
    value: float
    """In the file's units, or degrees."""
    uncertainty: float = 0
    """The true value lies within this much of it."""


def readings_of(anchors: list[dict[str, Any]]) -> dict[Quantity, Reading]:
    place, extent = anchors[0], anchors[-1]
    if extent["type"] == "measure":
        found = _measured(extent)
    elif extent["type"] == "edge" and "radius" in extent and not place.get("displaced"):
        found = _at(place) | _round(extent["radius"], _edge_doubt(extent))
    else:
        found = _at(place)
    # These belong to a spot, not to a feature, and the mark's own spot is gone.
    lost = ("thickness", "distance") if place.get("displaced") else ()
    return {quantity: reading for quantity, reading in found.items() if quantity not in lost}


def _round(radius: float, doubt: float) -> dict[Quantity, Reading]:
    return {"diameter": Reading(2 * radius, 2 * doubt), "radius": Reading(radius, doubt)}


def _at(place: dict[str, Any]) -> dict[Quantity, Reading]:
    feature = place.get("feature", {})
    found = _sizes(feature, place, _radius_doubt(place))
    if "thickness" in place:
        found["thickness"] = Reading(place["thickness"], place.get("thickness_uncertainty", 0))
    return found


def _sizes(sizes: dict[str, Any], place: dict[str, Any], radius_doubt: float) -> dict[Quantity, Reading]:
    found: dict[Quantity, Reading] = {}
    if "diameter" in sizes or "radius" in sizes:
        found = _round(sizes.get("radius") or sizes["diameter"] / 2, radius_doubt)
    if "diameter" in sizes:
        # A torus has the diameter of its ring and the radius of its tube.
        found["diameter"] = Reading(sizes["diameter"], 2 * radius_doubt)
    sources: dict[Quantity, float | None] = {
        "depth": sizes.get("depth", sizes.get("height")),
        "width": sizes.get("width", sizes.get("across_flats")),
    }
    found |= {name: Reading(value, 2 * _surface_doubt(place)) for name, value in sources.items() if value is not None}
    if "angle" in sizes:
        found["angle"] = Reading(sizes["angle"], 2 * _angle_doubt(place))
    return found


def _measured(measurement: dict[str, Any]) -> dict[Quantity, Reading]:
    things = measurement["things"]
    if not things[1:]:
        return _of_one(measurement, things[0])
    fitted = [thing["place"] for thing in things if thing["sort"] not in ("point", "part", "element")]
    centres = sum(_radius_doubt(place) for place in fitted)
    found: dict[Quantity, Reading] = {}
    if "distance" in measurement:
        found["distance"] = found["clearance"] = Reading(measurement["distance"], centres + measurement["uncertainty"])
    if "center_distance" in measurement:
        on_facets = any(thing["sort"] == "surface" for thing in things)
        found["distance"] = Reading(measurement["center_distance"], centres + measurement["uncertainty"] * on_facets)
    if "angle" in measurement:
        found["angle"] = Reading(measurement["angle"], sum(_angle_doubt(place) for place in fitted))
    return found


def _of_one(measurement: dict[str, Any], thing: dict[str, Any]) -> dict[Quantity, Reading]:
    place, ends = thing["place"], measurement["a"]
    is_edge = thing["sort"] in ("edge", "chain")
    is_round_edge = is_edge and "radius" in measurement and "center" in ends
    found = _sizes(measurement, place, _edge_doubt(measurement | ends) if is_round_edge else _radius_doubt(place))
    if "thickness" in measurement and not place.get("displaced"):
        found["thickness"] = Reading(measurement["thickness"], place.get("thickness_uncertainty", 0))
    if "length" in measurement:
        is_chords = is_edge and not measurement["exact"] and ends.get("text") == "curve"
        doubt = _chord_shortfall(ends.get("outline", [])) if is_chords else 2 * _surface_doubt(place)
        found["distance"] = Reading(measurement["length"], doubt)
    return found


def _surface_doubt(place: dict[str, Any]) -> float:
    return float(_SPREAD * place.get("feature", {}).get("residual", 0))


def _radius_doubt(place: dict[str, Any]) -> float:
    feature = place.get("feature", {})
    return _surface_doubt(place) * (_ARC_LEVER.get(feature["kind"], 1) if "radius" in feature else 1)


def _angle_doubt(place: dict[str, Any]) -> float:
    """Of a fitted direction, whose lever is at least the mark's own triangle."""
    corners = place["triangle"]
    lever = place.get("feature", {}).get("size") or max(map(math.dist, corners, [*corners[1:], corners[0]]))
    return math.degrees(math.atan2(_surface_doubt(place), lever))


def _edge_doubt(edge: dict[str, Any]) -> float:
    """Of a fitted circle's radius: how far the edge's vertices are off it, and more where it is only an arc."""
    if edge["exact"] or not edge.get("outline"):
        return 0
    radius, outline = edge["radius"], edge["outline"]
    off = max(abs(math.dist(point, edge["center"]) - radius) for point in outline) - _STORED_DIGITS * radius
    half_turn = min(sum(map(math.dist, outline, outline[1:])) / radius / 2, math.pi / 2)
    return float(max(off, 0) / max(1 - math.cos(half_turn), 1e-6))


def _chord_shortfall(outline: list[list[float]]) -> float:
    """A chord that bends by a from the next is shorter than its arc by a²/24 of its length. Twice that, to be safe."""
    shortfall = 0.0
    for first, middle, last in zip(outline, outline[1:], outline[2:], strict=False):
        before, after, across = math.dist(first, middle), math.dist(middle, last), math.dist(first, last)
        cosine = (across**2 - before**2 - after**2) / (2 * before * after or 1)
        shortfall += min(before, after) * math.acos(max(-1, min(cosine, 1))) ** 2 / 12
    return shortfall
