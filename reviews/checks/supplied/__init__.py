"""The list of checks on what the database knows. A new one is a file, a line here and its id in the profiles."""

from models3d.findings import Check
from reviews.checks.case import Case
from reviews.checks.supplied.file_size import file_size
from reviews.checks.supplied.implausible_size import implausible_size
from reviews.checks.supplied.import_notices import import_notices
from reviews.checks.supplied.missing_resources import missing_resources
from reviews.checks.supplied.requirements import requirements
from reviews.checks.supplied.unspecified_units import unspecified_units

CHECKS: tuple[Check[Case], ...] = (
    import_notices,
    missing_resources,
    unspecified_units,
    implausible_size,
    file_size,
    requirements,
)
