"""Hints at the screw that a hole was sized for. They are derived on reading, because units can be declared later."""

from typing import TypeVar

from meshcue.contract.files.formats import MILLIMETRES
from meshcue.contract.shapes.features import Feature

FeatureT = TypeVar("FeatureT", bound=Feature)

# Millimetres: the tap drill for the coarse pitch, then the close, normal and loose clearances of ISO 273.
_METRIC = {
    "M1.6": (1.25, 1.7, 1.8, 2.0),
    "M2": (1.6, 2.2, 2.4, 2.6),
    "M2.5": (2.05, 2.7, 2.9, 3.1),
    "M3": (2.5, 3.2, 3.4, 3.6),
    "M4": (3.3, 4.3, 4.5, 4.8),
    "M5": (4.2, 5.3, 5.5, 5.8),
    "M6": (5.0, 6.4, 6.6, 7.0),
    "M8": (6.8, 8.4, 9.0, 10.0),
    "M10": (8.5, 10.5, 11.0, 12.0),
    "M12": (10.2, 13.0, 13.5, 14.5),
    "M16": (14.0, 17.0, 17.5, 18.5),
    "M20": (17.5, 21.0, 22.0, 24.0),
}
# Inches: the tap drill for the coarse thread, then the close and free clearances.
_UNIFIED = {
    "#2-56": (0.07, 0.089, 0.096),
    "#4-40": (0.089, 0.116, 0.1285),
    "#6-32": (0.1065, 0.144, 0.1495),
    "#8-32": (0.136, 0.1695, 0.177),
    "#10-24": (0.1495, 0.196, 0.201),
    "1/4-20": (0.201, 0.257, 0.266),
    "5/16-18": (0.257, 0.323, 0.332),
    "3/8-16": (0.3125, 0.386, 0.397),
    "1/2-13": (0.4219, 0.5156, 0.5312),
}
_DRILLS = [
    (size * scale, f"{thread} {use}")
    for table, scale, uses in (
        (_METRIC, 1, ("tap drill", "close clearance", "clearance", "loose clearance")),
        (_UNIFIED, MILLIMETRES["in"], ("tap drill", "close clearance", "free clearance")),
    )
    for thread, sizes in table.items()
    for size, use in zip(sizes, uses, strict=True)
]
# Millimetres: enough for a drill's size rounded to a thousandth of an inch.
_MATCH = 0.013


def with_hint(feature: FeatureT, units: str) -> FeatureT:
    scale = next((factor for name, factor in MILLIMETRES.items() if name == units), None)
    hint = None
    if scale and feature.kind == "hole" and feature.diameter:
        misses = [(abs(size - feature.diameter * scale), use) for size, use in _DRILLS]
        least = min(misses)[0]
        uses = [use for miss, use in misses if miss < min(least + 1e-4, _MATCH)]
        hint = f"may be {' or '.join(uses)}" if uses else None
    return feature.model_copy(update={"hint": hint})
