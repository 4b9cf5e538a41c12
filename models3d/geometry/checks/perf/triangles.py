from dataclasses import replace

from models3d.findings import Finding, check
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import budget


@check("PERF-001", "Triangles", "Decimate, starting with these parts.")
def triangles(subject: Subject) -> Finding:
    """Counts drawn triangles: a mesh counts once for each placing."""
    counts, limit = {part: len(subject.mesh(part).triangles) for part in subject.parts}, subject.limits.triangles
    share = 1000 * limit // sum(counts.values()) / 10
    finding = budget(subject, counts, limit, "triangle")
    return replace(finding, next=f"Decimate to {share:g}% of the triangles, starting with these parts.")
