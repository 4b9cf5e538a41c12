from typing import Literal, Self

from pydantic import model_validator

from meshcue.contract.errors import Code, Diagnostic, MeshCueError, Problem
from meshcue.contract.message import Message
from meshcue.contract.notices import Notice
from meshcue.contract.operation import Operation
from meshcue.contract.versions import FilesInput, Model


class PrecheckInput(FilesInput):
    @model_validator(mode="after")
    def _has_file(self) -> Self:
        if not self.file:
            raise ValueError("`file` is required")
        return self


RemedyKind = Literal["decimate", "reduce", "shrink_textures", "export_again", "mend_source"]
_REMEDIES: dict[Code, RemedyKind] = {
    Code.MODEL_FORMAT: "export_again",
    Code.MODEL_EMPTY: "export_again",
    Code.COMPILE_FAILED: "mend_source",
    Code.MODEL_LIMIT: "reduce",
    Code.TEXTURE_LIMIT: "shrink_textures",
}


class Remediation(Message):
    kind: RemedyKind
    next: str
    ratio: float | None = None
    """The share of the triangles to keep."""


class PrecheckAnswer(Message):
    verdict: Literal["ok", "reject"]
    model: Model | None = None
    notices: list[Notice] | None = None
    error: Problem | None = None
    remediation: Remediation | None = None
    diagnostics: list[Diagnostic] | None = None
    """From a client that compiled the file: warnings and echo() output."""


def rejection(error: MeshCueError) -> PrecheckAnswer:
    """The answer for a fault in the model. Any other fault is raised again."""
    if error.code not in _REMEDIES:
        raise error
    problem = error.problem
    kind = "decimate" if problem.ratio else _REMEDIES[error.code]
    remediation = Remediation(kind=kind, next=problem.next, ratio=problem.ratio)
    return PrecheckAnswer(verdict="reject", error=problem, remediation=remediation)


OPERATION = Operation(
    name="precheck",
    description=(
        "Check that model files can be published, and measure them. It makes no version, and a later `open` does "
        "not parse them again."
    ),
    method="POST",
    path="/prechecks",
    input=PrecheckInput,
    answer=PrecheckAnswer,
    example={"file": ["bracket.step"]},
    read_only=True,
    long=True,
)
