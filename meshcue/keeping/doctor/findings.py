from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from meshcue.keeping.faults import FaultyFile


@dataclass(frozen=True)
class Finding:
    status: Literal["ok", "warning", "fault", "skipped"]
    message: str
    next: str | None = None
    files: "list[FaultyFile] | None" = None
