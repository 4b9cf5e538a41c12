"""The closed set of failures, and the one exception that carries them between layers."""

from enum import StrEnum
from typing import Any, Literal

from meshcue.contract.message import Message


class Code(StrEnum):
    INVALID_INPUT = "INVALID_INPUT"
    UNAUTHENTICATED = "UNAUTHENTICATED"
    FORBIDDEN = "FORBIDDEN"
    NOT_FOUND = "NOT_FOUND"
    METHOD_NOT_ALLOWED = "METHOD_NOT_ALLOWED"
    CONFLICT = "CONFLICT"
    RESUME_REQUIRED = "RESUME_REQUIRED"
    REVIEW_BUSY = "REVIEW_BUSY"
    NOTHING_TO_SEND = "NOTHING_TO_SEND"
    TOO_MANY = "TOO_MANY"
    CANCELLED = "CANCELLED"
    REQUEST_TOO_LARGE = "REQUEST_TOO_LARGE"
    FILE_UNREADABLE = "FILE_UNREADABLE"
    MODEL_FORMAT = "MODEL_FORMAT"
    MODEL_EMPTY = "MODEL_EMPTY"
    MODEL_LIMIT = "MODEL_LIMIT"
    TEXTURE_LIMIT = "TEXTURE_LIMIT"
    COMPILE_FAILED = "COMPILE_FAILED"
    COMPILER_MISSING = "COMPILER_MISSING"
    NO_SURFACE = "NO_SURFACE"
    UNDETERMINED = "UNDETERMINED"
    WORKER_FAILED = "WORKER_FAILED"
    SERVER_UNAVAILABLE = "SERVER_UNAVAILABLE"
    STORAGE_FULL = "STORAGE_FULL"
    SERVER_RELEASE = "SERVER_RELEASE"
    DATA_FOLDER = "DATA_FOLDER"
    INTERNAL = "INTERNAL"


_STATUS = {
    Code.UNAUTHENTICATED: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.METHOD_NOT_ALLOWED: 405,
    Code.CONFLICT: 409,
    Code.RESUME_REQUIRED: 409,
    Code.REVIEW_BUSY: 409,
    Code.CANCELLED: 409,
    Code.REQUEST_TOO_LARGE: 413,
    Code.TOO_MANY: 429,
    Code.WORKER_FAILED: 500,
    Code.INTERNAL: 500,
    Code.SERVER_UNAVAILABLE: 503,
    Code.STORAGE_FULL: 507,
}


class Diagnostic(Message):
    severity: Literal["error", "warning", "echo"]
    file: str | None = None
    line: int | None = None
    message: str


class Problem(Message):
    code: Code
    message: str
    next: str
    ratio: float | None = None
    """For too many triangles: the share of them to keep when decimating."""
    results: list[dict[str, Any]] | None = None
    """For a batch: what became of each call."""
    diagnostics: list[Diagnostic] | None = None
    """For a failed compile: errors first."""


class Failure(Message):
    error: Problem


class MeshCueError(Exception):
    """A failure that its caller can act on: `message` names the cause and `next` says what to do."""

    def __init__(self, code: Code, message: str, next: str, ratio: float | None = None) -> None:
        # All arguments go to Exception, so that the error survives pickling on its way out of a worker.
        super().__init__(code, message, next, ratio)
        self.code = code
        self.problem = Problem(code=code, message=message, next=next, ratio=ratio)

    def __str__(self) -> str:
        return self.problem.message

    @classmethod
    def of(cls, problem: Problem, **changes: Any) -> "MeshCueError":
        error = cls(problem.code, problem.message, problem.next)
        error.problem = problem.model_copy(update=changes)
        error.code = error.problem.code
        return error

    @property
    def status(self) -> int:
        return _STATUS.get(self.code, 422)

    @property
    def failure(self) -> Failure:
        return Failure(error=self.problem)
