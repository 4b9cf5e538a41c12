"""A report as BCF 2.1: one topic a mark. Its numbers are in metres and Z-up."""

import math
import uuid
import zipfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from typing import BinaryIO
from xml.etree.ElementTree import Element, SubElement, tostring

from meshcue.contract import rounding
from meshcue.contract.errors import Code, MeshCueError
from meshcue.contract.message import Point
from meshcue.contract.names import number_of
from models3d.jobs import Running
from models3d.tasks.illustrating import Style
from reviews.drawing import stage
from reviews.feedback.attachments import Attachment
from reviews.history import outgoing
from reviews.history.report import illustrations, wording
from reviews.history.report.document import Entry, Report
from reviews.history.report.illustrations import Figure, Illustrated
from reviews.models import Version, VersionFile
from reviews.projects import frames, versions

# The schema allows a field of view of 45 to 60 degrees only.
_STYLE = Style((640, 480), png=True, fov=45)
_TITLE_CHARACTERS = 80
# The line that points at a mark, as a share of its distance from the camera.
_POINTER = 0.05


@dataclass(frozen=True)
class _Space:
    """From a version's frames to BCF's."""

    files: list[VersionFile]
    stands: list[stage.Stand]
    metres: float

    @classmethod
    def of(cls, version: Version) -> "_Space":
        files = versions.files_of(version)
        return cls(files, stage.stands(version, files), (frames.millimetres(files[0]) or 0) / 1000)

    def point(self, point: Sequence[float], part_id: int | None = None) -> Point:
        """Without a part, it is in the first file's frame."""
        x, y, z = (value * self.metres for value in self._stand(part_id).apply(point))
        return x, y, z

    def direction(self, vector: Sequence[float], part_id: int | None = None) -> Point:
        turned = replace(self._stand(part_id), offset=(0, 0, 0)).apply(vector)
        return rounding.direction(value / (math.hypot(*turned) or 1) for value in turned)

    def _stand(self, part_id: int | None) -> stage.Stand:
        return self.stands[0 if part_id is None else self.files.index(versions.file_with_part(self.files, part_id))]


def require_units(report: Report) -> None:
    used = {report.version, *(entry.as_marked.version for entry in report.marks)}
    unitless = [
        version.name
        for version in report.versions
        if version.name in used and any(file.units == "unspecified" for file in version.model.files)
    ]
    if unitless:
        cause = f"BCF is in metres, and the units of {', '.join(unitless)} are unspecified."
        remedy = "Set each one's units, on the page or with `declare`. Other formats need no units."
        raise MeshCueError(Code.CONFLICT, cause, remedy)


def write(report: Report, version: Version, file: BinaryIO, job: Running, *, pictures: bool) -> None:
    # From what a project keeps through renaming and moving, so that another tool updates a topic that it has already.
    project_id = uuid.uuid5(uuid.NAMESPACE_URL, f"meshcue:{version.project.created.isoformat()}")
    topic_ids = {entry.label: uuid.uuid5(project_id, entry.label) for entry in report.marks}
    space_of = cache(_Space.of)
    with outgoing.new_zip(file) as archive:
        marker = Element("Version", VersionId="2.1")
        _add(marker, DetailedVersion="2.1")
        _put(archive, "bcf.version", marker)
        project = Element("ProjectExtension")
        _add(SubElement(project, "Project", ProjectId=str(project_id)), Name=report.title)
        _add(project, ExtensionSchema="")
        _put(archive, "project.bcfp", project)
        for shown in illustrations.illustrated(version, report.marks, _STYLE if pictures else None, job, close=False):
            topic_id = topic_ids[shown.entry.label]
            markup = _markup(report, shown, topic_ids)
            for index, figure in enumerate(shown.figures):
                suffix, view_id = "_after" * index, str(uuid.uuid5(topic_id, figure.version.name))
                view, snapshot = f"viewpoint{suffix}.bcfv", f"snapshot{suffix}.png"
                _add(SubElement(markup, "Viewpoints", Guid=view_id), Viewpoint=view, Snapshot=snapshot, Index=index)
                _put(archive, f"{topic_id}/{view}", _viewpoint(figure, space_of(figure.version), view_id))
                archive.writestr(f"{topic_id}/{snapshot}", figure.drawn.image, zipfile.ZIP_STORED)
            if shown.figures and shown.mark.attachment:
                attached = Attachment.model_validate(shown.mark.attachment)
                outgoing.add_stored(archive, f"{topic_id}/{_reference_name(attached)}", attached.key)
            _put(archive, f"{topic_id}/markup.bcf", markup)


def _markup(report: Report, shown: Illustrated, topic_ids: dict[str, uuid.UUID]) -> Element:
    entry, mark, topic_id = shown.entry, shown.entry.now, topic_ids[shown.entry.label]
    markup = Element("Markup")
    file = wording.file_of(report, entry.as_marked)
    _add(SubElement(SubElement(markup, "Header"), "File", isExternal="true"), Filename=file.name)
    kind = {"question": "Inquiry", "note": "Remark"}.get(mark.topic or "", "Issue")
    topic = SubElement(markup, "Topic", Guid=str(topic_id), TopicType=kind, TopicStatus=mark.state.capitalize())
    words = " ".join((mark.note or "").split()) or entry.as_marked.part
    title = words if len(words) <= _TITLE_CHARACTERS else f"{words[: _TITLE_CHARACTERS - 1]}…"
    _add(topic, Title=f"{entry.label}: {title}", Index=number_of(entry.label), Labels=entry.as_marked.version)
    _add(topic, CreationDate=entry.created.isoformat(), CreationAuthor=mark.author)
    if entry.thread:
        _add(topic, ModifiedDate=entry.thread[-1].time.isoformat(), ModifiedAuthor=entry.thread[-1].author)
    _add(topic, Description="\n".join(_description(entry, file.units)))
    if shown.figures and shown.mark.attachment:
        attached = Attachment.model_validate(shown.mark.attachment)
        reference = SubElement(topic, "DocumentReference", Guid=str(uuid.uuid5(topic_id, attached.sha256)))
        _add(reference, ReferencedDocument=_reference_name(attached), Description=attached.name)
    if mark.supersedes in topic_ids:
        SubElement(topic, "RelatedTopic", Guid=str(topic_ids[mark.supersedes]))
    for said in entry.thread:
        comment = SubElement(markup, "Comment", Guid=str(uuid.uuid5(topic_id, said.time.isoformat())))
        text = "\n".join(filter(None, [said.text, said.state and f"Marked as {said.state}."]))
        _add(comment, Date=said.time.isoformat(), Author=said.author, Comment=text)
    return markup


def _reference_name(attached: Attachment) -> str:
    return f"reference.{attached.media_type.removeprefix('image/')}"


def _description(entry: Entry, units: str) -> Iterable[str]:
    marked, requirement = entry.as_marked, entry.now.requirement
    yield from [marked.note, ""] if marked.note else []
    yield f"{marked.version}: " + ", ".join(filter(None, [marked.part, wording.subject(marked, units)]))
    yield from (f"{fate.version}: {wording.fate(fate)}" for fate in entry.fates)
    if requirement:
        yield f"Requirement: {wording.judged(requirement)}"


def _viewpoint(figure: Figure, space: _Space, view_id: str) -> Element:
    view, camera = Element("VisualizationInfo", Guid=view_id), figure.drawn.camera
    assert camera.up
    eye = space.point(camera.position)
    _add(
        SubElement(view, "OrthogonalCamera" if camera.height else "PerspectiveCamera"),
        CameraViewPoint=eye,
        CameraDirection=space.direction([to - at for at, to in zip(camera.position, camera.target, strict=True)]),
        CameraUpVector=space.direction(camera.up),
        **({"ViewToWorldScale": camera.height * space.metres} if camera.height else {"FieldOfView": _STYLE.fov}),
    )
    if sight := figure.sight:
        # BCF has no pins, so a short line stands on the marked spot.
        spot = space.point(sight.label.point, sight.label.part_id)
        normal = space.direction(sight.label.normal or (0, 0, 1), sight.label.part_id)
        x, y, z = (at + way * _POINTER * math.dist(eye, spot) for at, way in zip(spot, normal, strict=True))
        paths = [[space.point(point, line.part_id) for point in line.points] for line in sight.overlay.lines]
        lines = SubElement(view, "Lines")
        for start, end in (pair for path in [[spot, (x, y, z)], *paths] for pair in pairwise(path)):
            _add(SubElement(lines, "Line"), StartPoint=start, EndPoint=end)
    if cut := figure.drawn.section:
        plane = SubElement(SubElement(view, "ClippingPlanes"), "ClippingPlane")
        _add(plane, Location=space.point(cut.point), Direction=space.direction(cut.normal))
    return view


def _add(parent: Element, **children: str | float | Point | None) -> None:
    for name, value in children.items():
        child = SubElement(parent, name)
        if isinstance(value, tuple):
            _add(child, X=value[0], Y=value[1], Z=value[2])
        else:
            child.text = wording.visible(value) if isinstance(value, str) else f"{value:.15g}"


def _put(archive: zipfile.ZipFile, name: str, root: Element) -> None:
    archive.writestr(name, tostring(root, "UTF-8", xml_declaration=True))
