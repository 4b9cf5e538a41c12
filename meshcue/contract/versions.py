"""Versions and the models in them."""

from datetime import datetime
from typing import Annotated

from pydantic import Field

from meshcue.contract import limits
from meshcue.contract.files.formats import Units, Up
from meshcue.contract.message import Bounds, Message
from meshcue.contract.names import Name
from meshcue.contract.operation import ONE_OR_MANY, Input


class Measures(Message):
    sha256: str
    format: str
    bytes: int
    units: Units
    up: Up
    triangles: int
    part_count: int
    bounds: Bounds
    area: float


class ModelFile(Measures):
    name: str


class Model(Measures):
    """Several files are summed in the first one's units; `format` is then `mixed` where they differ."""

    files: list[ModelFile]


class Version(Message):
    name: str
    parent: str | None = None
    summary: str | None = None
    published: datetime


class PublishedVersion(Version):
    model: Model
    has_source: bool | None = None
    preview: bool | None = None
    """It shows values that someone proposed for its parent."""


class FrameInput(Input):
    units: Units | None = None
    """What the file's numbers mean; nothing is rescaled. STEP and 3MF state their own."""
    up: Up | None = None
    """The file's up axis."""


class FilesInput(FrameInput):
    """Clients take paths for `file`, and fill in both fields by uploading."""

    file: Annotated[list[Name], ONE_OR_MANY, Field(max_length=limits.FILES)] = Field(default_factory=list)
    """Upload ids of the model files."""
    sidecars: Annotated[list[Name], Field(max_length=limits.SIDECARS)] = Field(default_factory=list)
    """Upload ids of the buffers, materials and textures that the files refer to by name."""
