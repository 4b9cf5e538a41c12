from models3d.findings import Finding, check
from reviews.checks.case import Case


def is_loss(code: str) -> bool:
    return code.startswith(("MISSING_", "UNREADABLE_", "DAMAGED_"))


@check("FILE-002", "Missing resources", "Put what is missing beside the file, or export again with it embedded.")
def missing_resources(case: Case) -> Finding:
    """Lists the textures, materials, parts and faces that the file names and that could not be found or read."""
    return case.noticed(is_loss, "Nothing is missing.")
