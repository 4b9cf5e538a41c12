from models3d.findings import Finding, check
from reviews.checks.case import Case
from reviews.projects import frames


@check("FILE-003", "Unspecified units", "If that is wrong, give `units` with the file, or `declare` them.")
def unspecified_units(case: Case) -> Finding:
    """Tells of files whose units nobody has stated. Checks for printing take them as mm, as slicers do; the others
    compare their numbers with the limits as they are."""
    if not (names := [file.name for file in case.files if not frames.millimetres(file)]):
        return Finding(False, "Units are known.")
    taken = "they are taken as mm, as slicers do" if case.prints else "limits apply to the numbers as they are"
    return Finding(True, f"The units of {', '.join(names)} are unspecified; {taken}.")
