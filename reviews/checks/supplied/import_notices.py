from models3d.findings import Finding, check
from reviews.checks.case import Case
from reviews.checks.supplied.missing_resources import is_loss


@check("FILE-001", "Import notices", "If that matters, export the file again without it.")
def import_notices(case: Case) -> Finding:
    """Lists what the reader left out or approximated, such as lines, points and other scenes."""
    return case.noticed(lambda code: not is_loss(code) and code != "IMPLAUSIBLE_SIZE", "No notices.")
