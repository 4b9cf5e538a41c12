"""The checks on geometry, found in their families' folders. A new one is a file, and its id in a profile."""

from collections.abc import Iterator
from importlib import import_module
from pkgutil import walk_packages

from meshcue.contract.quality.profiles import report_order
from models3d.findings import Check
from models3d.geometry import checks
from models3d.geometry.checks.printed import as_printed
from models3d.geometry.checks.subject import Subject

# These judge the material. The others judge the file, whose own triangles a subtraction would replace.
_OF_MATERIAL = ("PRN", "ASM")


def _found() -> Iterator[Check[Subject]]:
    for module in walk_packages(checks.__path__, f"{checks.__name__}."):
        for check in vars(import_module(module.name)).values():
            if isinstance(check, Check) and check.find.__module__ == module.name:
                yield as_printed(check) if check.id.startswith(_OF_MATERIAL) else check


CHECKS = {check.id: check for check in sorted(_found(), key=lambda check: report_order(check.id))}
