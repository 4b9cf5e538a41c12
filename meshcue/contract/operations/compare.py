from typing import Annotated

from pydantic import Field

from meshcue.contract.files.downloads import Download
from meshcue.contract.names import Name
from meshcue.contract.operation import Operation, Paged, PagedInput, VersionInput
from meshcue.contract.schemas import UNLISTED
from meshcue.contract.shapes.differences import Differences, Tolerance


class CompareInput(PagedInput, VersionInput):
    limit: Annotated[int, Field(ge=1, le=5_000)] = 30
    against: Name | None = None
    """Any version. Default: the parent."""
    tolerance: Tolerance | None = None
    """Ignore less than this, and add deviation statistics."""
    align: bool | None = None
    """Best-fit first, as for a scan."""
    stage: bool | None = Field(None, json_schema_extra=UNLISTED)
    """For a viewer: add `against_stages`."""
    map: bool | None = Field(None, json_schema_extra=UNLISTED)
    """For a viewer: add the `download` of a deviation map."""


class CompareAnswer(Paged, Differences):
    version: str
    against: str
    unrequested: int
    """How many changes nobody asked for."""
    against_stages: list[list[float]] | None = None
    """For each file of `against`: 4 × 4, column-major, from its own frame to this version's stage."""
    download: Download | None = None


OPERATION = Operation(
    name="compare",
    description="Say what changed since another version, and which changes nobody asked for.",
    method="POST",
    path="/projects/{project}/compare",
    input=CompareInput,
    answer=CompareAnswer,
    example={"against": "v1"},
    read_only=True,
    long=True,
    paged=("changes", "parts", "features"),
)
