"""Two versions laid on each other: part by part for a revision, and as wholes for a scan."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models3d.geometry.box_tree import Rows, groups, norms
from models3d.geometry.comparing.alignment import best_fit
from models3d.geometry.comparing.faceting import is_drawn
from models3d.geometry.comparing.gauging import Gauge, Gauged
from models3d.geometry.comparing.regions import edits
from models3d.geometry.comparing.sampling import Samples, sample
from models3d.geometry.comparing.skins import LARGE, Skin, enclosed_volume
from models3d.geometry.comparing.strays import scan_noise, strays
from models3d.geometry.matching import Body, Matching, Model, Pair
from models3d.geometry.matching.overlay import apart
from models3d.geometry.matching.units import bodies_of, bodies_to_align, rests
from models3d.geometry.placements import Floats, place_points
from models3d.geometry.scene import Matrix
from models3d.geometry.topology import connected_labels

_SCAN_SAMPLES = 60_000
# In sizes of the scan: the least rim that is more than a few holes, and the most that can be noise.
_WIDE_OPEN = 0.5
_NOISIEST = 0.005
_SLIGHT = 0.03
_APART = 0.02
_GLANCE = 2_000


@dataclass(frozen=True, eq=False)
class Link:
    """Bodies that are measured against each other. There are several where parts were fused or taken apart."""

    pairs: list[Pair]
    old: list[Body]
    new: list[Body]


@dataclass(frozen=True, eq=False)
class Scanned:
    """Measured from the scan, whichever version that is."""

    gauge: Gauge
    samples: Samples
    gauged: Gauged
    """NaN beyond the reference's rim, and on strays."""
    stray_share: float
    """Of the area."""


class Study:
    def __init__(
        self,
        old: Sequence[Model],
        new: Sequence[Model],
        match: Callable[[], Matching],
        tolerance: float | None = None,
        *,
        align: bool = False,
        apart: bool = False,
    ) -> None:
        """`tolerance` is in the units of the first new file."""
        self._match, self.align, self.apart = match, align, apart
        every_old, every_new = (bodies_to_align if align else bodies_of)(old, new)
        self.old_frames, self.new_frames = (
            list({body.file: body.frame for body in side}.values()) for side in (every_old, every_new)
        )
        self.old, self.new = (list(filter(is_model, side)) for side in (every_old, every_new))
        self._gauges: dict[object, Gauge] = {}
        self.models = old, new
        self.unit = float(self.new_frames[0][0, 0])
        self.tolerance = tolerance and tolerance * self.unit
        self.old_is_partial = self._is_partial(self.old, self.new)
        self.new_is_partial = not self.old_is_partial and self._is_partial(self.new, self.old)
        self.is_scan = align or self.old_is_partial or self.new_is_partial

    @cached_property
    def matching(self) -> Matching:
        if still := self._still():
            return Matching([still], [], [])
        found = self._match()
        return replace(found, pairs=[_unmoved(pair) if _may_not_have_moved(pair) else pair for pair in found.pairs])

    @cached_property
    def partners(self) -> dict[int, int]:
        """For each old file, the new one that holds its parts now."""
        return {} if self.is_scan else {pair.old.file: pair.new.file for pair in self.matching.pairs}

    def opposite(self, file: int, *, of_new: bool) -> list[Body]:
        """The other version's bodies that share a frame with that file."""
        if of_new:
            return [body for body in self.old if not self.apart or self.partners.get(body.file) == file]
        return [body for body in self.new if not self.apart or self.partners.get(file) == body.file]

    @cached_property
    def links(self) -> list[Link]:
        pairs, numbers = self.matching.pairs, dict[Body, int]()
        ends = [[numbers.setdefault(body, len(numbers)) for body in (pair.old, pair.new)] for pair in pairs]
        first, second = np.array(ends, np.int32).reshape(-1, 2).T
        linked = [[pairs[row] for row in rows] for rows in groups(connected_labels(len(numbers), first, second)[first])]
        return [Link(own, list({pair.old: 0 for pair in own}), list({pair.new: 0 for pair in own})) for own in linked]

    @cached_property
    def rest(self) -> Matrix:
        """From old to new in the common frame, had nothing moved."""
        options = rests(self.old[0], self.new[0])
        if len(options) == 1:
            return options[0]
        if not self.is_scan and self.matching.pairs:
            return self.matching.pairs[-1].rest
        new = Skin(self.new)
        points = sample(Skin(self.old), 300).points
        tried = [place_points(option, points) for option in options]
        return options[int(np.argmin([norms(new.nearest(spots)[2] - spots).mean() for spots in tried]))]

    @cached_property
    def base(self) -> Matrix:
        """Likewise, as they are laid on each other. A model that moved as a whole is followed, unless it is gauged."""
        if self.align:
            old, new = Skin(self.old), Skin(self.new)
            if self.old_is_scan:
                return best_fit(old, new, [self.rest])
            return np.linalg.inv(best_fit(new, old, [self.rest.T])).astype(np.float64)
        if self.is_scan or self.tolerance:
            return self.rest
        return next((pair.motion for pair in self.matching.pairs if pair.with_model and pair.growth == 1), self.rest)

    @cached_property
    def old_is_scan(self) -> bool:
        if self.old_is_partial or self.new_is_partial:
            return self.old_is_partial
        return all(map(is_drawn, self.new)) and not all(map(is_drawn, self.old))

    @cached_property
    def is_noisy(self) -> bool:
        return self.is_scan and not all(map(is_drawn, self.old if self.old_is_scan else self.new))

    @cached_property
    def whole(self) -> Gauge:
        return Gauge.between(Skin(self.new), Skin(self.old, self.base), literal=self.is_scan)

    @cached_property
    def scanned(self) -> Scanned:
        gauge = self.whole.reverse() if self.old_is_scan else self.whole
        samples = sample(gauge.source, _SCAN_SAMPLES, vertices=True)
        gauged = gauge.measure(samples.triangles, samples.points)
        if len(gauge.target.rim) and not (beyond := gauge.beyond_rim(gauged)).all():
            gauged.values[beyond] = np.nan
        is_stray = np.zeros(len(samples.areas), bool)
        if self.is_noisy and len(gauge.source.bodies) == 1:
            is_stray = strays(gauge, samples, gauged.values)
        gauged.values[is_stray] = np.nan
        return Scanned(gauge, samples, gauged, float(samples.areas @ is_stray / samples.areas.sum()))

    @cached_property
    def floor(self) -> float:
        """The tolerance, as given or from a scan's noise. Zero leaves it to each gauge's resolution."""
        if self.tolerance or not self.is_scan:
            return self.tolerance or 0.0
        noise = scan_noise(self.scanned.gauged.values) * self.is_noisy
        return max(min(4 * noise, _NOISIEST * self.whole.source.size), self.whole.resolution)

    @cached_property
    def gauges(self) -> list[tuple[list[Body], Gauge | None]]:
        """For all new bodies, as `base` lays the old ones on them. None where they are the same."""
        if self.is_scan:
            return [(self.new, self.whole)]
        found: list[tuple[list[Body], Gauge | None]] = []
        for link in self.links:
            pair = link.pairs[0]
            is_same = pair.same_mesh and np.array_equal(pair.motion, self.base)
            found.append((link.new, None if is_same else self.gauge_of(link, self.base)))
        if added := list(filter(is_model, self.matching.added)):
            found.append((added, Gauge.between(Skin(added), Skin(self.old, self.base))))
        return found

    @cached_property
    def by_part(self) -> dict[tuple[int, int], list[tuple[Body, Gauge | None, int]]]:
        """By file and part: its bodies, each with its gauge and its index in that gauge's source."""
        found = defaultdict(list)
        for bodies, gauge in self.gauges:
            for owner, body in enumerate(bodies):
                found[body.file, body.part].append((body, gauge, owner))
        return dict(found)

    def deviations(self, gauge: Gauge, triangles: Rows, points: Floats) -> Floats:
        """At points of the new side. Zero where facets explain it, and NaN where a scan has not been."""
        gauged = gauge.measure(triangles, points)
        values = self.shown(gauge, gauged)
        if self.is_scan and len(gauge.target.rim):
            values[gauge.beyond_rim(gauged)] = np.nan
        if self.old_is_partial:
            values[np.abs(values) > self.scan_reach] = np.nan
        return values

    def shown(self, gauge: Gauge, gauged: Gauged) -> Floats:
        return gauged.values if self.is_noisy else np.where(gauged.excess <= gauge.resolution, 0, gauged.values)

    @cached_property
    def scan_reach(self) -> float:
        """A point of the reference that is further than this from the scan was not scanned."""
        deepest = float(np.nanquantile(np.abs(self.scanned.gauged.values), 0.999))
        return 1.5 * max(0 if self.lies_apart else deepest, self.floor)

    @cached_property
    def lies_apart(self) -> bool:
        """Whether most of a scan is nowhere near its reference."""
        return float(np.nanmedian(np.abs(self.scanned.gauged.values))) > _APART * self.scanned.gauge.target.size

    def gauge_of(self, link: Link, motion: Matrix) -> Gauge:
        key = *link.new, *link.old, motion.tobytes()
        if key not in self._gauges:
            self._gauges[key] = Gauge.between(Skin(link.new), Skin(link.old, motion))
        return self._gauges[key]

    def _still(self) -> Pair | None:
        """Two large lone meshes that lie on each other nearly everywhere need no matching, which would take longest."""
        bodies = self.old + self.new
        if (
            sum(len(model.scene.parts) for side in self.models for model in side) > 2
            or bodies[0].digest == bodies[1].digest
        ):
            return None
        if any(len(body.mesh.triangles) <= LARGE or len(body.shells()) > 1 for body in bodies):
            return None
        rest = np.eye(4)
        gauge = self.gauge_of(Link([], self.old, self.new), rest)
        samples = sample(gauge.source, _GLANCE)
        near = norms(gauge.target.walk(samples.points)[2] - samples.points) < 2 * gauge.resolution
        return (
            Pair(bodies[0], bodies[1], rest, rest, False) if near @ samples.areas > 0.8 * samples.areas.sum() else None
        )

    def _is_partial(self, own: list[Body], other: list[Body]) -> bool:
        """Whether it is a scan of only some of the other. A drawn mesh that lacks a face has lost it, unless gauged."""
        body = own[0]
        if (
            len(own) > 1
            or body.mesh.brep is not None
            or body.digest == other[0].digest
            or enclosed_volume(body.mesh) is not None
        ):
            return False
        is_gauged = self.align or self.tolerance
        if not is_gauged and is_drawn(body):
            return False
        skin = Skin(own)
        start, end = skin.vertices[skin.rim.T]
        if norms(end - start).sum() < _WIDE_OPEN * skin.size:
            return False
        if all(mesh.brep is not None or enclosed_volume(mesh) is not None for mesh in {one.mesh for one in other}):
            return True
        return bool(is_gauged) and body.moments.area < 0.8 * sum(one.moments.area for one in other)


def _may_not_have_moved(pair: Pair) -> bool:
    if not pair.moved or pair.same_mesh:
        return False
    return bool(norms(place_points(pair.motion - pair.rest, pair.old.moments.centre)) < _SLIGHT * pair.new.size)


def _unmoved(pair: Pair) -> Pair:
    """A coarser mesh of a round part is a little smaller and off centre, and a fit takes that for a motion."""
    gauge = Gauge.between(Skin([pair.new]), Skin([pair.old], pair.rest))
    is_slightly_scaled = 0 < abs(pair.growth - 1) < _SLIGHT and apart(pair.old, pair.motion, pair.rest) < 3 * _SLIGHT
    if not is_slightly_scaled and edits(gauge, gauge.resolution, _GLANCE).found:
        return pair
    return replace(pair, motion=pair.rest, error=0, with_model=False)


def is_model(body: Body) -> bool:
    """Not a slicer's helper volume."""
    return body.scene.parts[body.part].role == "model"
