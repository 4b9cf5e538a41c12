from collections import Counter

from models3d.findings import Finding, check
from models3d.geometry.checks.coats import coats_of
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import budget


@check("PERF-003", "Draw calls", "Join parts that share a material.")
def draw_calls(subject: Subject) -> Finding:
    """Counts one for each material of each placed part, as an engine without instancing draws them."""
    calls = Counter(part for coat in subject.shared(coats_of) for part in coat.parts)
    return budget(subject, calls, subject.limits.draw_calls, "draw call")
