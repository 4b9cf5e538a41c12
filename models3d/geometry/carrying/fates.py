"""What became of something, and the words for it. Numbers are in the new file's units."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from meshcue.contract.feedback.threads import CarryStatus
from models3d.geometry.anchors import Anchor
from models3d.geometry.box_tree import norms
from models3d.geometry.matching import Body, Pair
from models3d.geometry.placements import Floats, place_points

_MOST_NAMED = 3
_SYMBOLS = {"diameter": "Ø", "radius": "R"}
_STEPS = ("counterbore", "countersink", "back_counterbore", "back_countersink")


@dataclass(frozen=True, eq=False)
class Offer:
    body: Body
    point: Floats
    text: str


@dataclass(frozen=True, eq=False)
class Lost:
    text: str
    offers: list[Offer] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Fate:
    pair: Pair
    origin: Floats
    """Where it was, in the old file's frame."""
    anchor: Anchor
    changes: tuple[str, ...] = ()
    shift: Floats = field(default_factory=lambda: np.zeros(3))
    """How its feature moved on the part."""
    displaced: bool = False
    """Its own spot is gone, and this is the nearest that is left of its feature."""
    behind: str | None = None
    """What became of the wall behind a face that stayed. It is told, and is no change of that face."""

    @property
    def only_with_model(self) -> bool:
        """It moved with the whole model, and in no other way."""
        return self.status == "moved" and self.pair.with_model and not (self.shift.any() or self.behind)

    @property
    def status(self) -> CarryStatus:
        if self.changes or self.pair.growth != 1:
            return "changed"
        return "moved" if self.pair.moved or self.shift.any() else "unchanged"

    @property
    def distance(self) -> float | None:
        if not (self.shift.any() or (self.pair.moved and self.pair.growth == 1)):
            return None
        now = place_points(self.pair.transform, self.origin) + self.shift
        return float(norms(now - place_points(self.pair.conversion, self.origin)))

    @property
    def text(self) -> str | None:
        words = [*self.changes, *filter(None, [self.behind])]
        if self.pair.growth != 1:
            words = words or [f"scaled × {number(self.pair.growth)}"]
        elif self.shift.any():
            words.append(f"moved {number(float(norms(self.shift)))}" + " on its part" * self.pair.moved)
        elif self.pair.moved:
            words.append(_motion(self.pair, self.distance or 0))
        return ", ".join(words) or None


def _motion(pair: Pair, distance: float) -> str:
    cosine = (np.trace(pair.motion[:3, :3] @ pair.rest[:3, :3].T) - 1) / 2
    degrees = round(float(np.degrees(np.arccos(np.clip(cosine, -1, 1)))), 1)
    subject = "the whole model" if pair.with_model else "the part"
    if np.linalg.det(pair.motion) < 0:
        return f"{subject} was mirrored"
    return f"{subject} turned {number(degrees)}°" if degrees else f"{subject} moved {number(distance)}"


def number(value: float, digits: int = 4) -> str:
    return np.format_float_positional(value, precision=digits, unique=False, fractional=False, trim="-")


def abridged(phrases: Iterable[str]) -> list[str]:
    """Equal ones are counted, and only the first few are named."""
    words = [text if count == 1 else f"{text} ({count}×)" for text, count in Counter(phrases).items()]
    return words[:_MOST_NAMED] + [f"{len(words) - _MOST_NAMED} more"] * (len(words) > _MOST_NAMED)


def changed_size(name: str, before: float, after: float) -> str:
    """Such as `Ø5 → Ø6.6` or `depth 3 → 4`, with as many digits as it takes to tell them apart."""
    digits = next((count for count in (4, 5) if number(before, count) != number(after, count)), 6)
    owner, _, last = name.rpartition(".")
    symbol, unit = _SYMBOLS.get(last, ""), "°" * last.endswith("angle")
    label = f"{owner} {'' if symbol else last}".replace("_", " ").strip()
    return f"{label} {symbol}{number(before, digits)}{unit} → {symbol}{number(after, digits)}{unit}".strip()


def changed_sizes(changes: Mapping[str, tuple[float | None, float | None]]) -> list[str]:
    words = []
    for name, (before, after) in changes.items():
        if before is not None and after is not None:
            words.append(changed_size(name, before, after))
        elif name.endswith((".diameter", "chamfer", "point_angle")):
            step = name.removesuffix(".diameter")
            size = f" Ø{number(before or after or 0)}" if step in _STEPS else ""
            words.append(f"{step.replace('_', ' ')}{size} {'added' if before is None else 'removed'}")
    return words
