from meshcue.contract.quality.checks import MOST_PLACES
from models3d.findings import Finding, check, counted, skipped
from models3d.geometry.checks.asm.meetings import ONE_PART, TOUCHING, frames_of, pairs_of
from models3d.geometry.checks.subject import Subject


@check("ASM-003", "A part that touches nothing", "Mate it to its neighbours, or remove it.", slow=True)
def lone_parts(subject: Subject) -> Finding:
    """Counts parts that overlap no other, and have none within the clearance limit."""
    lone = {part for parts in frames_of(subject) for part in parts}
    if not lone:
        return skipped(ONE_PART)
    reach = 1.001 * max(subject.limits.clearance, TOUCHING)
    for pair in subject.shared(pairs_of):
        both, meeting = {pair.first, pair.second}, pair.meeting
        if both & lone and (meeting.gap.length <= reach or meeting.overlap.contact == "overlapping"):
            lone -= both
    message = f"Nothing touches {counted(len(lone), 'part')}." if lone else "Every part touches another."
    return Finding(
        bool(lone), message, len(lone), 0, places=subject.places(map(subject.spot_on, sorted(lone)[:MOST_PLACES]))
    )
