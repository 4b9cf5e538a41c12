from models3d.findings import Finding, check
from models3d.geometry.checks.subject import Subject
from models3d.geometry.checks.tally import budget


@check("PERF-002", "Vertices", "Decimate these parts, or use fewer hard edges and UV seams.")
def vertices(subject: Subject) -> Finding:
    """Counts drawn vertices, with those that are split at seams, once for each placing."""
    counts = {part: len(subject.mesh(part).vertices) for part in subject.parts}
    return budget(subject, counts, subject.limits.vertices, "drawn vertex")
