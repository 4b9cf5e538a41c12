"""What is checked, and against what."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from meshcue.contract.message import Point
from meshcue.contract.notices import Notice
from meshcue.contract.quality.checks import MOST_PLACES, CheckPlace
from meshcue.contract.quality.profiles import Profile
from models3d.findings import Finding
from models3d.tasks.checks import CheckedFile, Order
from reviews.drawing import stage
from reviews.models import Version, VersionFile
from reviews.projects import frames


@dataclass(frozen=True)
class Case:
    version: Version | None
    """None for files that are not published."""
    files: Sequence[VersionFile]
    profile: Profile
    bed_faces: Mapping[int, Point] = field(default_factory=dict)

    @property
    def prints(self) -> bool:
        return any(check.startswith("PRN") for check in self.profile.levels)

    @cached_property
    def order(self) -> Order:
        files = tuple(
            CheckedFile(
                artifact=file.artifact_id,
                stand=tuple(stage.Stand(frames.millimetres(file) or 1, file.up == "y").matrix()),
                package=file.artifact.sha256 if file.artifact.format == "3mf" else None,
            )
            for file in self.files
        )
        return Order(
            files=files,
            limits=self.profile.limits,
            unit="mm" if self.prints or all(map(frames.millimetres, self.files)) else "units",
            together=len(files) > 1 and bool(self.version and self.version.layout == Version.Layout.IN_PLACE),
            bed_faces=tuple(sorted(self.bed_faces.items())) if self.prints else (),
        )

    @cached_property
    def _notices(self) -> list[tuple[VersionFile, Notice]]:
        return [(file, notice) for file in self.files for notice in frames.notices([file])]

    def noticed(self, chosen: Callable[[str], bool], otherwise: str) -> Finding:
        """The notices whose codes are chosen, as a finding."""
        found = [(file, notice) for file, notice in self._notices if chosen(notice.code)]
        places = [_place(file, notice.point) for file, notice in found[:MOST_PLACES] if notice.point]
        message = " ".join(notice.message for _, notice in found[:3]) or otherwise
        return Finding(bool(found), message, len(found), 0, places=places)


def _place(file: VersionFile, point: Point) -> CheckPlace:
    """On the part whose box is nearest."""

    def outside(lows: Point, highs: Point) -> float:
        return max(max(low - at, at - high) for at, low, high in zip(point, lows, highs, strict=True))

    nearest = min(file.artifact.parts.all(), key=lambda part: outside(*part.details["bounds"]))
    return CheckPlace(part_id=file.first_part_id + nearest.index, point=point)
