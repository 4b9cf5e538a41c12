"""The features and masses that `describe` gives, and what it says where it leaves them out."""

from dataclasses import dataclass, field, replace
from functools import partial

from meshcue.contract.errors import MeshCueError
from meshcue.contract.operations.describe import PartMass
from meshcue.contract.shapes.features import ListedFeature, rank
from models3d import pools
from models3d.tasks import features as tasks
from reviews.feedback.places import WORKER_LOST
from reviews.models import VersionFile
from reviews.projects.parts import Matches
from reviews.shapes import drills

_WHOLE_VERSION = tasks.Effort(parts=60, feature_triangles=100_000, mass_triangles=700_000, members=24)
_NAMED_PART = tasks.Effort(parts=200, feature_triangles=700_000, mass_triangles=10_000_000, members=1_000)


@dataclass
class Survey:
    features: list[ListedFeature] = field(default_factory=list)
    masses: dict[int, PartMass] = field(default_factory=dict)
    """By part id."""
    left_out: str | None = None


def survey(matches: Matches, weighed: list[int], *, named: bool) -> Survey:
    """Of the parts that match; `weighed` holds the ids of those on the page."""
    result = Survey()
    matches = [(file, rows) for file, rows in matches if not named or rows.exists()]
    effort = _NAMED_PART if named else _WHOLE_VERSION
    share = replace(
        effort,
        feature_triangles=effort.feature_triangles // len(matches),
        mass_triangles=effort.mass_triangles // len(matches),
    )
    for file, rows in matches:
        first = file.first_part_id
        parts = list(rows.values_list("index", flat=True)) if named else None
        own = [part_id - first for part_id in weighed if 0 <= part_id - first < file.artifact.part_ids]
        found = _ask(file, parts, own, share)
        result.masses |= {first + index: mass for index, mass in found.masses.items()}
        result.features += [drills.with_hint(feature, file.units) for feature in found.features or ()]
        if found.features is None:
            remedy = "ask `feature` about a place on it" if named else "name a `part`"
            result.left_out = f"Too much to list every feature: {remedy}."
        elif found.repeats and not result.left_out:
            result.left_out = "A repeated part's features are listed once. For another copy's, give its id as `part`."
    result.features.sort(key=rank)
    return result


def _ask(file: VersionFile, parts: list[int] | None, weighed: list[int], effort: tasks.Effort) -> tasks.Surveyed:
    artifact = file.artifact
    # Some mesh is at least as large as the mean part, so this much is known without loading the model.
    if parts is None and artifact.triangles > artifact.part_count * effort.mass_triangles:
        return tasks.Surveyed(None, {})
    try:
        task = partial(tasks.survey, artifact.key, file.first_part_id, parts, weighed, effort)
        return pools.interactive.run(task, about=artifact.key)
    except MeshCueError as error:
        if error.problem.code not in WORKER_LOST:
            raise
        return tasks.Surveyed(None, {})
