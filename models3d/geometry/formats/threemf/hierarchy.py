"""The objects that a build reaches, resolved across model parts and measured before any of them is placed."""

from dataclasses import dataclass, field

from models3d.geometry.formats.threemf.document import Document, Object, Reference
from models3d.geometry.formats.threemf.package import Package, member_key
from models3d.geometry.formats.threemf.parsing import parse_document
from models3d.geometry.formats.threemf.rows import Totals
from models3d.geometry.formats.threemf.slicers import ObjectSettings, Project, Volume
from models3d.geometry.refusals import check_nesting, check_parts, check_triangles, malformed
from models3d.geometry.scene import Matrix

_NO_SETTINGS, _NO_VOLUME = ObjectSettings(), Volume()


@dataclass(eq=False)
class Node:
    """An object, once, however often it is placed. The counts include all that is below it."""

    document: Document
    object: Object
    settings: ObjectSettings
    volumes: list[tuple[range, Volume]]
    """The parts that its own mesh is cut into."""
    children: list[tuple["Node", Matrix, Volume]] = field(default_factory=list)
    """Without those that draw nothing. Translations are in mm."""
    parts: int = 0
    triangles: int = 0
    depth: int = 0


class Hierarchy:
    def __init__(self, package: Package, project: Project) -> None:
        self._package, self._project = package, project
        self._totals = Totals()
        self._documents: dict[str, Document] = {}
        self._nodes: dict[Object, Node] = {}
        self._entered: set[Object] = set()
        self.root = self._document(package.root_model())

    def items(self) -> list[tuple[Node, Matrix]]:
        """The build, checked against the limits."""
        items = [self._resolve(self.root, reference) for reference in self.root.items]
        check_parts(sum(node.parts for node, _ in items))
        check_triangles(self._totals.triangles, sum(node.triangles for node, _ in items))
        return items

    def beam_count(self) -> int:
        return sum(node.object.beams for node in self._nodes.values())

    def millimetres(self, document: Document) -> float:
        return document.millimetres or self.root.millimetres or 1

    def _document(self, path: str) -> Document:
        key = member_key(path)
        if key not in self._documents:
            self._documents[key] = parse_document(path, self._package.blocks(path), self._totals)
        return self._documents[key]

    def _resolve(self, origin: Document, reference: Reference) -> tuple[Node, Matrix]:
        document = self._document(reference.path) if reference.path else origin
        target = document.objects.get(reference.object_id)
        if target is None:
            raise malformed(f"It places object {reference.object_id}, which it does not define.")
        if target in self._entered:
            raise malformed(f"Its components form a cycle: object {target.id} contains itself.")
        if target not in self._nodes:
            self._nodes[target] = self._node(document, target)
        transform = reference.transform
        if (scale := self.millimetres(origin)) != 1:
            transform = transform.copy()
            transform[:3, 3] *= scale
        return self._nodes[target], transform

    def _node(self, document: Document, target: Object) -> Node:
        settings = self._project.objects.get(target.id, _NO_SETTINGS) if document is self.root else _NO_SETTINGS
        node = Node(document, target, settings, _cut(target, settings))
        node.parts, node.triangles = len(node.volumes), target.triangle_end - target.triangle_start
        # Checked on the way down as well as on the way up, which keeps this recursion shallow.
        check_nesting(len(self._entered))
        self._entered.add(target)
        for reference, volume in zip(target.components, _described(target, settings), strict=True):
            child, transform = self._resolve(document, reference)
            if child.parts:
                node.children.append((child, transform, volume))
                node.parts += child.parts
                node.triangles += child.triangles
                node.depth = max(node.depth, child.depth + 1)
        self._entered.remove(target)
        check_nesting(node.depth)
        check_parts(node.parts)
        return node


def _cut(target: Object, settings: ObjectSettings) -> list[tuple[range, Volume]]:
    """Triangles that no volume claims make parts of their own, so that none goes missing."""
    count = target.triangle_end - target.triangle_start
    if not count:
        return []
    ranged = [(volume.triangles, volume) for volume in settings.volumes if volume.triangles]
    if not ranged:
        return [(range(count), settings.volumes[0] if len(settings.volumes) == 1 else _NO_VOLUME)]
    volumes, reached = [], 0
    for span, volume in sorted(ranged, key=lambda entry: entry[0].start):
        if span.start < reached or span.stop > count:
            raise malformed(f"The volumes of object {target.id} overlap, or name triangles that are out of range.")
        volumes += [(range(reached, span.start), _NO_VOLUME), (span, volume)]
        reached = span.stop
    return [(span, volume) for span, volume in [*volumes, (range(reached, count), _NO_VOLUME)] if span]


def _described(target: Object, settings: ObjectSettings) -> list[Volume]:
    """The slicer's entry for each component. Parts that share a mesh share its id, so they are taken in turn."""
    volumes = [volume for volume in settings.volumes if volume.triangles is None]
    ids = [reference.object_id for reference in target.components]
    if len(volumes) == len(ids) and sorted(volume.id for volume in volumes) != sorted(ids):
        return volumes
    waiting: dict[int, list[Volume]] = {}
    for volume in reversed(volumes):
        waiting.setdefault(volume.id, []).append(volume)
    return [waiting[object_id].pop() if waiting.get(object_id) else _NO_VOLUME for object_id in ids]
