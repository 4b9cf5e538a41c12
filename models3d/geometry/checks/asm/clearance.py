from models3d.findings import Finding, check, counted, skipped
from models3d.geometry.checks.asm.meetings import ONE_PART, TOUCHING, frames_of, pairs_of
from models3d.geometry.checks.subject import Subject


@check("ASM-002", "Clearance under the limit", "Open the gap to the limit, or mate the parts.", slow=True)
def clearance(subject: Subject) -> Finding:
    """Measures the least distance between parts that are near each other. Those within 0.002 mm are mated, and have no
    clearance to judge."""
    if not frames_of(subject):
        return skipped(ONE_PART)
    limit, unit = subject.limits.clearance, subject.unit
    spots = [
        pair.spot(subject, gap.start, -gap.length, gap.length)
        for pair in subject.shared(pairs_of)
        if TOUCHING < (gap := pair.meeting.gap).length < 0.999 * limit and pair.meeting.overlap.contact != "overlapping"
    ]
    if not spots:
        return Finding(False, "No gap is under the limit.", None, limit, unit)
    least = -max(spot.weight for spot in spots)
    message = f"Too little clearance in {counted(len(spots), 'pair')} of parts, down to {least:.3g} {unit}."
    return Finding(True, message, least, limit, unit, subject.places(spots))
