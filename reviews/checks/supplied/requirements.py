from meshcue.contract.feedback.marks import Mark
from meshcue.contract.quality.checks import MOST_PLACES, CheckPlace
from models3d.findings import Finding, check, counted, skipped
from reviews.checks.case import Case
from reviews.feedback import carrying, tracking
from reviews.projects.lineage import Lineage


@check("REQ-001", "The review's requirements", "Change the model until each passes. `marks` gives the measured values.")
def requirements(case: Case) -> Finding:
    """Measures the requirement of every open, addressed or verified mark as it lies on the version, afresh each time.

    An agent's proposal counts once a person has accepted it.
    """
    if not case.version:
        return skipped("A bare file has no requirements.")
    live = carrying.marks_on(case.version, Lineage.of(case.version.project))
    live = live.filter(state__in=tracking.LIVE, requirement__isnull=False)
    if live.exists():
        tracking.settle(case.version)
    judged = [
        (mark, mark.requirement.verdict)
        for mark in tracking.describe(live, case.version)
        if mark.requirement and not mark.requirement.proposed
    ]
    if not judged:
        return skipped("No mark has a requirement.")
    failed = [mark for mark, verdict in judged if verdict == "fail"]
    unknown = ", ".join(mark.label for mark, verdict in judged if verdict == "unknown")
    labels = ", ".join(mark.label for mark in failed)
    return Finding(
        bool(failed),
        f"Not met: {labels}." if failed else f"{counted(len(judged), 'requirement')} met.",
        len(failed),
        0,
        places=[CheckPlace(part_id=mark.part_id, point=mark.point) for mark in failed if isinstance(mark, Mark)][
            :MOST_PLACES
        ],
        unjudged=unknown and f"These cannot be measured: {unknown}.",
    )
