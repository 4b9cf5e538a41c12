"""Carried marks against the truth, and what taking the nearest point would have done."""

import math
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from models3d.tasks.carrying import carry
from reviews.feedback.requirements import judge
from tests.designs.building import pose
from tests.revisions.building import fates, write
from tests.revisions.drawing import draw_pair
from tests.revisions.storing import place, side

ROUTES = {"STEP": ("step", "step"), "STL": ("stl", "stl"), "STEP to STL": ("step", "stl")}
# Millimetres: by how much a requirement that must not pass is missed, and how far a coarse facet is from its surface.
MISS = 0.002
FACET = 0.45
_QUANTITIES = {"height": "depth", "across_flats": "width"}


@dataclass(frozen=True)
class Case:
    name: str
    point: np.ndarray
    """On the old version."""
    statuses: set[str]
    later: np.ndarray | None
    """On the same wall of the new version."""
    sizes: dict[str, float] = field(default_factory=dict)
    """The true values of a requirement's quantities there."""


def score_pair(seed, number, folder, routes=tuple(ROUTES)):
    """Counts by route, and a line for each fault."""
    old, new, edits = draw_pair(seed, number)
    before, after = write(old, folder, "old"), write(new, folder, "new")
    is_posed_anew = not np.array_equal(pose(old.block), pose(new.block))
    cases = []
    for name, truth in before.items():
        later, statuses = after.get(name), fates(truth, after.get(name), is_posed_anew=is_posed_anew)
        cases.append(Case(name, truth.point, statuses, later and later.point, _sizes(later) if later else {}))
    counts, lines = {}, []
    for route in routes:
        paths = [folder / f"{name}.{suffix}" for name, suffix in zip(("old", "new"), ROUTES[route], strict=True)]
        counts[route], faults = score(*(side(path, units="mm") for path in paths), cases)
        lines += [f"{route} {number} ({', '.join(edits)}) {fault}" for fault in faults]
    return counts, lines


def _sizes(truth):
    sizes = {_QUANTITIES.get(name, name): size for name, size in truth.expected.dimensions.items()}
    sizes["thickness"] = truth.thickness
    return {
        name: sizes[name] for name in ("diameter", "radius", "depth", "width", "angle", "thickness") if sizes.get(name)
    }


def score(source, target, cases):
    counts, faults = Counter(), []
    marks = [[place(source, case.point)] for case in cases]
    for case, mark, result in zip(cases, marks, carry(source, target, marks), strict=True):
        true = None if case.later is None else place(target, case.later)
        is_placed = result.anchors is None or _is_there(result.anchors[0], true, result.status)
        passed = _false_passes(case, result)
        nearest = place(target, mark[0]["point"])
        gap = math.dist(nearest["point"], mark[0]["point"])
        guess = "unchanged" if gap < FACET / 4 else "changed" if gap < 5 else "lost"
        is_near = guess == "lost" or _is_there(nearest, true, guess)
        outcome = {
            "marks": 1,
            "true": is_placed and result.status in case.statuses,
            "wrong": not is_placed,
            "false passes": len(passed),
            "nearest true": is_near and guess in case.statuses,
            "nearest wrong": not is_near,
        }
        counts.update(outcome)
        if passed or not outcome["true"]:
            notes = ["on a wrong feature"] * (not is_placed) + [f"passes {quantity}" for quantity in passed]
            was = mark[0].get("feature", {}).get("text")
            faults.append(f"{case.name} [{was}]: {result.status} ({result.text}), not {sorted(case.statuses)} {notes}")
    return counts, faults


def _is_there(found, true, status):
    """On the true feature and facing the true way; unless that has changed, also at the true spot."""
    return bool(
        true is not None
        and found["part_id"] == true["part_id"]
        and np.dot(found["normal"], true["normal"]) > 0.8
        and (math.dist(found["point"], true["point"]) < FACET or (status == "changed" and _same_feature(found, true)))
    )


def _same_feature(found, true):
    return found["feature"]["id"] == true["feature"]["id"]


def _false_passes(case, result):
    passed = ["keep"] * (
        "unchanged" not in case.statuses
        if result.status == "unchanged"
        else result.with_model and "moved" not in case.statuses
    )
    for quantity, size in case.sizes.items():
        unit, miss = ("deg", 10 * MISS) if quantity == "angle" else ("mm", MISS)
        for limit in ({"min": size + miss}, {"max": size - miss}):
            if judge({"quantity": quantity, "unit": unit} | limit, result.anchors, None, "mm", "mm").verdict == "pass":
                passed.append(quantity)
    return passed
