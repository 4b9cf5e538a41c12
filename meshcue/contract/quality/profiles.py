"""Profiles: which checks run, how much each one's findings weigh, and the limits."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Message
from meshcue.contract.operation import Input, parse

Level = Literal["fail", "warn", "info"]
Overrides = dict[str, Any]
"""Limits by name, and levels or `off` by check id."""

_Count = Annotated[int, Field(ge=0, le=10**12)]
_Amount = Annotated[float, Field(ge=0, le=1e9)]
_Side = Annotated[float, Field(gt=0, le=1e9)]


class Limits(Input):
    triangles: _Count = 25_000
    """Drawn triangles, counting every placing."""
    vertices: _Count = 40_000
    """Drawn vertices."""
    draw_calls: _Count = 100
    """One for each material of each part."""
    file_mib: _Amount = 15
    """Size of the model files, in MiB."""
    texture_px: _Count = 2048
    """Longest side of a texture."""
    texture_mib: _Amount = 32
    """Decoded textures with their mipmaps, in MiB."""
    materials: _Count = 20
    """Materials in use."""
    uv_stretch: _Amount = 4
    """How many times longer than wide a texel may be."""
    texel_ratio: _Amount = 8
    """Sharpest to blurriest texel density on one texture."""
    back_face_percent: _Amount = 2
    """Share of a view that may show back faces."""
    hidden_percent: _Amount = 10
    """Share of the triangles that may be hidden from outside."""
    wall: _Amount = 0.8
    """Thinnest wall, in mm."""
    overhang: Annotated[float, Field(ge=0, le=90)] = 45
    """Steepest overhang, in degrees from the vertical."""
    bridge: _Amount = 10
    """Longest span that needs no support, in mm."""
    bed_contact: _Amount = 20
    """Least area on the bed, in mm²."""
    bed: tuple[_Side, _Side, _Side] | None = None
    """Width, depth and height in mm. Default: a slicer project's own bed, else a 256 mm cube."""
    hole: _Amount = 1
    """Smallest hole diameter, in mm."""
    gap: _Amount = 0.2
    """Narrowest gap within a part, in mm."""
    overlap: _Amount = 0
    """Volume that two parts may share, in mm³."""
    clearance: _Amount = 0.1
    """Least distance between parts that do not touch, in mm."""
    seconds: Annotated[float, Field(gt=0, le=300)] = 60
    """Time limit of each check."""


class Profile(Message):
    name: str
    levels: dict[str, Level]
    """By check id. A check that is not named does not run."""
    limits: Limits = Field(default_factory=Limits)

    def overridden(self, overrides: Mapping[str, Any]) -> "Profile":
        levels: dict[str, Any] = dict(self.levels)
        limits = self.limits.model_dump()
        for key, value in overrides.items():
            if key.upper() not in CHECK_IDS:
                limits[key] = value
            elif value in (*get_args(Level), "off"):
                levels[key.upper()] = value
            else:
                raise MeshCueError(Code.INVALID_INPUT, f"{key} takes a level.", "Use fail, warn, info or off.")
        kept = {check: level for check, level in levels.items() if level != "off"}
        return Profile(name=self.name, levels=kept, limits=parse(Limits, limits))


def _levels(**ids: str) -> dict[str, Any]:
    return {check: level for level, checks in ids.items() for check in checks.split()}


_EVERYWHERE = _levels(
    fail="REQ-001", warn="FILE-002 FILE-004 GEO-001 GEO-002 GEO-003 GEO-006 GEO-007", info="FILE-001 FILE-003 GEO-004"
)
_REAL_TIME = _EVERYWHERE | _levels(
    fail="MAT-001 PERF-001",
    warn="XFM-001 UV-001 UV-003 UV-004 MAT-002 MAT-003 MAT-005 PERF-002 PERF-003 PERF-004 RND-001 RND-002",
    info="GEO-005 XFM-002 XFM-003 UV-002 UV-005 MAT-004 RND-003",
)
_PRINT = _EVERYWHERE | _levels(
    fail="GEO-002 GEO-003 PRN-001 PRN-004",
    warn="GEO-005 PRN-002 PRN-003 PRN-005 PRN-006 PRN-007 PRN-008 RND-001 RND-002",
)
_ASSEMBLY = _EVERYWHERE | _levels(fail="ASM-001", warn="ASM-002 ASM-003 RND-001 RND-002")
_MOBILE = {"triangles": 10_000, "vertices": 15_000, "draw_calls": 30, "materials": 8}
_PC = {"triangles": 150_000, "vertices": 250_000, "draw_calls": 500, "materials": 64}

BUILT_IN = {
    profile.name: profile
    for profile in (
        Profile(name="web", levels=_REAL_TIME),
        Profile(
            name="mobile", levels=_REAL_TIME, limits=Limits(**_MOBILE, texture_px=1024, texture_mib=16, file_mib=5)
        ),
        Profile(name="pc", levels=_REAL_TIME, limits=Limits(**_PC, texture_px=4096, texture_mib=384, file_mib=100)),
        Profile(name="print", levels=_PRINT),
        Profile(name="assembly", levels=_ASSEMBLY),
    )
}
CHECK_IDS = frozenset(check for profile in BUILT_IN.values() for check in profile.levels)
FAMILIES = ("FILE", "GEO", "XFM", "UV", "MAT", "PERF", "RND", "PRN", "ASM", "REQ")
DEFAULT_BY_FORMAT = {"stl": "print", "3mf": "print", "step": "assembly", "iges": "assembly", "brep": "assembly"}


def report_order(check_id: str) -> tuple[int, str]:
    return FAMILIES.index(check_id.partition("-")[0]), check_id
