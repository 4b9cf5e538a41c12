from models3d.findings import Finding, check, counted, skipped
from models3d.geometry.checks.asm.meetings import ONE_PART, frames_of, pairs_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.scene_search import scene_search

# Cubic millimetres. Mated CAD faces share this much through their tolerances.
_CRUMB = 1e-3


@check("ASM-001", "Parts overlap", "Move the parts apart, or cut one from the other.", slow=True)
def overlap(subject: Subject) -> Finding:
    """Intersects the parts whose boxes meet, on the true faces for CAD, and gives the largest shared volume. Touching
    is not overlap, and a part wholly inside another is. An open mesh has no inside, so its pairs are not judged."""
    if not frames_of(subject):
        return skipped(ONE_PART)
    limit, unit, spots, unknown, largest = subject.limits.overlap, f"{subject.unit}³", [], 0, 0.0
    for pair in subject.shared(pairs_of):
        found = pair.meeting.overlap
        unknown += found.contact == "unknown"
        volume = found.volume or 0
        if volume <= min(_CRUMB, 1e-7 * min(map(scene_search(subject.scene).size, (pair.first, pair.second))) ** 3):
            continue
        largest = max(largest, volume)
        if volume > limit:
            point = pair.meeting.rough.start if found.point is None else found.point
            spots.append(pair.spot(subject, point, volume, volume))
    doubt = f"It cannot judge {counted(unknown, 'pair')} with an open mesh." if unknown else ""
    message = (
        f"Overlap in {counted(len(spots), 'pair')} of parts, up to {float(f'{largest:.4g}'):,g} {unit}."
        if spots
        else "No overlap."
    )
    return Finding(bool(spots), message, largest, limit, unit, subject.places(spots), doubt)
