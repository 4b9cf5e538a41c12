from typing import Self

from pydantic import model_validator

from meshcue.contract.errors import Diagnostic
from meshcue.contract.files.downloads import Download
from meshcue.contract.message import Message
from meshcue.contract.names import Name, ProjectName
from meshcue.contract.operation import Operation
from meshcue.contract.quality.checks import Changes, CheckResult, Mode, Verdict
from meshcue.contract.quality.profiles import Overrides
from meshcue.contract.versions import FilesInput


class ValidateInput(FilesInput):
    project: ProjectName | None = None
    """The project's name."""
    version: Name | None = None
    """Default: the active version."""
    profile: Name | None = None
    """web, mobile, pc, print, assembly or a saved one. Default: the project's, else by format."""
    mode: Mode = "quick"
    """full adds render checks and six pictures."""
    limits: Overrides | None = None
    """Such as {"triangles": 50000, "wall": 1.2, "GEO-002": "off"}."""

    @model_validator(mode="after")
    def _has_one_subject(self) -> Self:
        if not (self.project or self.file):
            raise ValueError("Give `project` or `file`")
        if self.file and self.version:
            raise ValueError("Give `version` or `file`, not both")
        if not self.file and (self.units or self.up):
            raise ValueError("`units` and `up` describe a `file`; for a version, `declare` them")
        return self


class ValidateAnswer(Message):
    verdict: Verdict
    profile: str
    version: str | None = None
    since: Changes | None = None
    checks: list[CheckResult]
    pictures: list[Download] | None = None
    diagnostics: list[Diagnostic] | None = None
    """From a client that compiled the file: warnings and echo() output."""


OPERATION = Operation(
    name="validate",
    description="Check a version, or a `file` without publishing it. Each fault has places that `mark` takes.",
    method="POST",
    path="/projects/{project}/validations",
    path_without_project="/validations",
    input=ValidateInput,
    answer=ValidateAnswer,
    example={"profile": "print"},
    read_only=True,
    long=True,
)
