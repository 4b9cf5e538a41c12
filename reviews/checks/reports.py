"""A whole report: the stored and the supplied checks together, with part names, and what changed since the parent."""

from collections.abc import Sequence

from meshcue.contract.drawing.shots import Heading, Sheet
from meshcue.contract.quality.checks import Changes, CheckPlace, CheckResult, Mode, verdict_of
from meshcue.contract.quality.profiles import report_order
from models3d.jobs import Running
from models3d.writing import writing
from reviews.activity import events, follow_ups
from reviews.checks import gates, running, supplied
from reviews.checks.case import Case
from reviews.drawing import pictures, shots
from reviews.models import Gate, Version, VersionFile
from reviews.people.callers import Caller
from reviews.projects import versions

_WEIGHTS = {"warn": 1, "fail": 2}
_WORST_FIRST = ("fail", "warn", "unfinished", "info", "skip", "pass")
_PICTURE = 512, 384


def results_of(case: Case, mode: Mode, job: Running) -> list[CheckResult]:
    levels = case.profile.levels
    results = running.results_of(case.order, levels, mode, job)
    results += [check.judge(case, levels[check.id]) for check in supplied.CHECKS if check.id in levels]
    return _with_names(sorted(results, key=_worst_first), case.files)


def changes_of(gate: Gate | None, case: Case, results: list[CheckResult], mode: Mode, job: Running) -> Changes | None:
    if not (parent := case.version and case.version.parent):
        return None
    earlier = results_of(gates.case_of(gate, parent, versions.files_of(parent), case.profile), mode, job)
    before = {result.id: _WEIGHTS.get(result.status, 0) for result in earlier if not result.unfinished}
    return Changes(
        version=parent.name,
        new=[result.id for result in results if _WEIGHTS.get(result.status, 0) > before.get(result.id, 2)],
        mended=[result.id for result in results if before.get(result.id) and result.status in ("pass", "info")],
    )


def pictures_of(case: Case) -> dict[Heading, str]:
    """Storage keys."""
    version = case.version or Version(pk=0)
    six, (width, height) = shots.six_views(shots.base_of(version, case.files)), _PICTURE
    return {
        heading: pictures.key_of(pictures.drawn(version, Sheet(shots=(shot,), width=width, height=height))[0])
        for heading, shot in six.items()
    }


def check_later(caller: Caller, version: Version) -> None:
    """Runs the project's profile, if it has one, once the present transaction has committed."""
    if gates.gate_of(version.project).profile:
        follow_ups.promise(caller, "validate", version)


def follow_up(caller: Caller | None, version: Version, job: Running) -> None:
    gate, files = gates.gate_of(version.project), versions.files_of(version)
    case = gates.case_of(gate, version, files, gates.profile_for(caller or Caller(), gate, files, None, None))
    results = results_of(case, "quick", job)
    # So that the parent's report is stored too by the time the page asks.
    changes_of(gate, case, results, "quick", job)
    with writing(f"project {version.project.slug}"):
        job.succeed({"verdict": verdict_of(results)})
        events.record(version.project, "checked", caller, version=version.name)


def _worst_first(result: CheckResult) -> tuple[int, tuple[int, str]]:
    return _WORST_FIRST.index("unfinished" if result.unfinished else result.status), report_order(result.id)


def _with_names(results: list[CheckResult], files: Sequence[VersionFile]) -> list[CheckResult]:
    ids = {each for result in results for place in result.places or () for each in (place.part_id, place.other_part_id)}
    names: dict[int | None, str] = {}
    for file in files if ids else ():
        parts = file.artifact.parts.filter(index__in=[each - file.first_part_id for each in ids if each is not None])
        names |= {
            file.first_part_id + index: name or file.unnamed_part for index, name in parts.values_list("index", "name")
        }

    def named(place: CheckPlace) -> CheckPlace:
        return place.model_copy(update={"part": names[place.part_id], "other_part": names.get(place.other_part_id)})

    return [
        result.model_copy(update={"places": [*map(named, result.places)]}) if result.places else result
        for result in results
    ]
