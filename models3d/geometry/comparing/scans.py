"""How far a surface is from its reference: the regions that are out of tolerance, and statistics by area."""

import numpy as np

from meshcue.contract import rounding
from meshcue.contract.shapes.differences import Deviation
from models3d.geometry.comparing.edits import Edit, edit_of
from models3d.geometry.comparing.regions import edits, outliers
from models3d.geometry.comparing.sampling import sample
from models3d.geometry.comparing.study import Study
from models3d.geometry.placements import Floats

_BUDGET, _FEWEST, _COVERAGE_SAMPLES = 50_000, 1_000, 4_000


def scan_edits(study: Study) -> list[Edit]:
    if study.is_noisy or study.old_is_partial or study.new_is_partial:
        scanned = study.scanned
        regions = outliers(scanned.gauge, scanned.samples, scanned.gauged, study.floor)
    else:
        regions = edits(study.whole, study.floor, _BUDGET)
    return [edit_of(study.whole, region, regions.spacing) for region in regions.found]


def statistics(study: Study) -> Deviation:
    values, areas = sampled(study)
    weights, sizes = areas / areas.sum(), np.abs(values)
    mean = float(weights @ values)
    lengths = {
        "min": values.min(),
        "max": values.max(),
        "mean": mean,
        "std": np.sqrt(weights @ (values - mean) ** 2),
        "rms": np.sqrt(weights @ values**2),
        "p95": np.quantile(sizes, 0.95, weights=weights, method="inverted_cdf"),
    }
    return Deviation(
        **{name: rounding.significant(float(length) / study.unit, 4) for name, length in lengths.items()},
        tolerance=rounding.significant(study.floor / study.unit),
        # Rounded down, so that 1 means all of it.
        within=float(np.floor(1e4 * (1 - weights @ (sizes > study.floor))) / 1e4),
        coverage=_coverage(study) if study.old_is_partial or study.new_is_partial else None,
    )


def sampled(study: Study) -> tuple[Floats, Floats]:
    """Deviations, and the areas that they stand for."""
    if study.is_scan:
        scanned = study.scanned
        values = study.shown(scanned.gauge, scanned.gauged)
        return values[~np.isnan(values)], scanned.samples.areas[~np.isnan(values)] + 1e-300
    budget = max(_BUDGET // (sum(gauge is not None for _, gauge in study.gauges) or 1), _FEWEST)
    found, areas = [], []
    for bodies, gauge in study.gauges:
        if gauge:
            samples = sample(gauge.source, budget, vertices=True)
            found.append(study.deviations(gauge, samples.triangles, samples.points))
            areas.append(samples.areas)
        else:
            found.append(np.zeros(len(bodies)))
            areas.append(np.array([body.moments.area for body in bodies]))
    return np.concatenate(found), np.concatenate(areas) + 1e-300


def _coverage(study: Study) -> float:
    gauge = study.scanned.gauge.reverse()
    samples = sample(gauge.source, _COVERAGE_SAMPLES)
    gauged = gauge.measure(samples.triangles, samples.points)
    covered = ~gauge.beyond_rim(gauged) & (np.abs(gauged.values) <= study.scan_reach)
    return round(float(samples.areas @ covered / samples.areas.sum()), 3)
