from models3d.findings import Finding, check
from reviews.checks.case import Case
from reviews.projects import frames

_SMALLEST_PRINT = 1


@check("FILE-004", "Implausible size", "Give the right `units` with the file, or `declare` them.")
def implausible_size(case: Case) -> Finding:
    """Finds files that are under 0.5 mm or over 10 m across in units that their format only assumes, and under 0.05 mm
    or over 100 m in units that it states. For printing, a file without units must be at least 1 across."""
    for file in case.files:
        if case.prints and not frames.millimetres(file) and (side := frames.longest_side(file)) < _SMALLEST_PRINT:
            return Finding(True, f"Taken as mm, {file.name} is only {side:.3g} mm across.", side, _SMALLEST_PRINT, "mm")
    return case.noticed(lambda code: code == "IMPLAUSIBLE_SIZE", "The size is plausible.")
