"""What is printed in one go, as it lies on the bed: a part, or in a slicer project an object with all its parts."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import numpy as np
from scipy.spatial.transform import Rotation

from models3d.findings import counted
from models3d.geometry.areas import chunks, lengths, triangle_areas
from models3d.geometry.batches import used_vertices
from models3d.geometry.checks.shells import Mask, Winding, is_open, shells_of
from models3d.geometry.checks.slicer_bed import SlicerProject
from models3d.geometry.checks.subject import Spot, Subject
from models3d.geometry.placements import Floats, normal_matrix
from models3d.geometry.scene import Mesh
from models3d.geometry.topology import Indices
from models3d.geometry.triangle_search import Found, TriangleSearch

DOWN = np.array([0.0, 0.0, -1.0])
# Millimetres.
LAYER = 0.2
HAIR = 0.01
_MOST_BOXES = 16


@dataclass(frozen=True)
class Copy:
    parts: list[int]
    origin: Floats
    """Where the piece's origin is, in the subject's frame."""


class Piece:
    """In its own frame: the bed is at height 0, and the box's middle is above the origin."""

    def __init__(self, meshes: list[Mesh], placements: Floats, turn: Floats, slicer: SlicerProject | None) -> None:
        self.meshes, self.turn, self.slicer = meshes, turn, slicer
        self.copies: list[Copy] = []
        surfaces, linears = [shells_of(mesh).surface for mesh in meshes], turn @ placements[:, :3, :3]
        offsets = (placements[:, :3, 3] - placements[0, :3, 3]) @ turn.T
        self.starts = np.cumsum([0, *(len(mesh.triangles) for mesh in meshes)])
        self._mirrored = np.linalg.det(linears) < 0
        placed = list(zip(surfaces, linears, offsets, strict=True))
        self.vertices = _joined([surface.vertices @ linear.T + offset for surface, linear, offset in placed])
        self.normals = _joined([surface.normals @ normal_matrix(linear).T for surface, linear, _ in placed])
        self.normals /= np.maximum(lengths(self.normals.T), 1e-300)[:, None]
        self.triangles = _renumbered([each.triangles for each in surfaces], [len(each.vertices) for each in surfaces])
        self.neighbours = _renumbered([each.neighbours for each in surfaces], np.diff(self.starts).tolist())
        self.areas = triangle_areas(self.vertices, self.triangles)
        self.areas[np.concatenate([shells_of(mesh).idle for mesh in meshes])] = 0
        self.used = np.flatnonzero(used_vertices(self.triangles, len(self.vertices)))
        low, high = np.array([(column.min(), column.max()) for column in self.vertices[self.used].T]).T
        floor = -placements[0, 2, 3]
        self.sunk = bool(slicer) and low[2] + HAIR < floor < high[2]
        """A slicer cuts off what lies under its bed."""
        self.shift = np.array([*(low + high)[:2] / 2, floor if self.sunk else low[2]])
        self.vertices -= self.shift
        self.size = high - [*low[:2], self.shift[2]]

    @cached_property
    def miswound(self) -> bool:
        return any(len(shells.flipped_sides) + len(shells.inside_out) for shells in map(shells_of, self.meshes))

    @cached_property
    def layered(self) -> bool:
        """A face may lie within material: there are several bodies, or solids that share edges and count as one."""
        return sum(shells.body_count + bool(len(shells.crowded_sides)) for shells in map(shells_of, self.meshes)) > 1

    @cached_property
    def winding(self) -> Winding:
        mirrored = np.repeat(self._mirrored, np.diff(self.starts))
        return Winding(self.vertices, np.where(mirrored[:, None], self.triangles[:, ::-1], self.triangles))

    def buried(self, points: Floats) -> Mask:
        """For points just outside a face: whether another body's material is there."""
        found = np.zeros(len(points), bool)
        if self.layered:
            around = sum(((low <= points) & (points <= high)).all(axis=1) for low, high in self._body_boxes)
            # The winding's tree is large and slow, and only bodies whose boxes meet can bury each other.
            if len(rows := np.flatnonzero(around > 1)):
                found[rows] = self.winding.at(points[rows]) > 0.5
        return found

    @cached_property
    def _body_boxes(self) -> Floats:
        """(k, 2, 3), with a margin. The last of many bodies share one. A box of several solids is listed twice."""
        shells = [shells_of(mesh) for mesh in self.meshes]
        bodies = _renumbered([each.bodies for each in shells], [each.body_count for each in shells])
        count, bodies = int(bodies.max()) + 1, np.minimum(bodies, _MOST_BOXES - 1)
        lows, highs = np.full((2, 3, min(count, _MOST_BOXES)), [[[np.inf]], [[-np.inf]]])
        for chunk in chunks(len(bodies)):
            corners = self.vertices.take(self.triangles[chunk].T, axis=0)
            for axis, (least, most) in enumerate(zip(corners.min(axis=0).T, corners.max(axis=0).T, strict=True)):
                np.minimum.at(lows[axis], bodies[chunk], least)
                np.maximum.at(highs[axis], bodies[chunk], most)
        boxes = np.stack([lows.T - 2 * HAIR, highs.T + 2 * HAIR], axis=1)
        several = np.zeros(len(boxes), bool)
        several[-1] = count > _MOST_BOXES
        for each, start in zip(shells, self.starts, strict=False):
            several[bodies[start + each.crowded_sides // 3]] = True
        return np.concatenate([boxes, boxes[several]])

    @cached_property
    def _search(self) -> TriangleSearch:
        return TriangleSearch(self.vertices, self.triangles)

    def cast(self, origins: Floats, directions: Floats) -> Found:
        """From points on or off the surface, along unit directions."""
        if not len(origins):
            return np.zeros(0), np.zeros(0, np.int64)
        step = 1e-7 * float(self.size.max())
        distances, faces = self._search.first_hits(
            origins + step * directions, np.broadcast_to(directions, origins.shape)
        )
        return distances + step, faces

    def part_of(self, triangle: int, copy: Copy | None = None) -> tuple[int, int]:
        """The part in that copy or else the first, and the triangle's index there."""
        member = int(np.searchsorted(self.starts, triangle, "right")) - 1
        return (copy or self.copies[0]).parts[member], triangle - int(self.starts[member])

    def spot(
        self,
        triangle: int,
        point: Floats,
        weight: float,
        value: float | None,
        down: Floats | None = None,
        copy: Copy | None = None,
    ) -> Spot:
        at = point @ self.turn + (copy or self.copies[0]).origin
        return Spot(
            self.part_of(triangle, copy)[0], at, weight, value, bed_face=None if down is None else down @ self.turn
        )

    def vertex_spot(
        self, vertex: int, weight: float, value: float | None, down: Floats | None = None, copy: Copy | None = None
    ) -> Spot:
        triangle = int((self.triangles.ravel() == vertex).argmax()) // 3
        return self.spot(triangle, self.vertices[vertex], weight, value, down, copy)


def _joined(arrays: list[Floats]) -> Floats:
    return arrays[0] if len(arrays) == 1 else np.concatenate(arrays)


def _renumbered(arrays: list[Indices], counts: list[int]) -> Indices:
    """End to end, each counting on from those before it. Negative entries stay, and a lone array is not copied."""
    if len(arrays) == 1:
        return arrays[0]
    firsts = accumulate(counts, initial=0)
    return np.concatenate([np.where(own < 0, own, own + first) for own, first in zip(arrays, firsts, strict=False)])


def pieces_of(subject: Subject) -> list[Piece]:
    """Placings that differ only in position are one piece."""
    scene, pieces = subject.scene, {}
    for parts in _objects(subject):
        file, placements = subject.file_of[parts[0]], np.array([scene.parts[part].placement for part in parts])
        picked = next((subject.bed_faces[part] for part in parts if part in subject.bed_faces), None)
        turn = np.eye(3)
        if picked and not file.slicer:
            turn = Rotation.align_vectors([DOWN], [file.stand[:3, :3] @ picked])[0].as_matrix().reshape(3, 3)
        relative = placements.copy()
        relative[:, : 2 if file.slicer else 3, 3] -= placements[0, : 2 if file.slicer else 3, 3]
        key = (tuple(scene.parts[part].mesh for part in parts), relative.tobytes(), turn.tobytes())
        if key not in pieces:
            pieces[key] = Piece([subject.mesh(part) for part in parts], placements, turn, file.slicer)
        pieces[key].copies.append(Copy(parts, placements[0, :3, 3] + pieces[key].shift @ turn))
    return list(pieces.values())


def _objects(subject: Subject) -> list[list[int]]:
    roots = subject.scene.outermost_groups()
    objects: dict[int, list[int]] = {}
    for part in subject.parts:
        within = subject.scene.parts[part].group if subject.file_of[part].slicer else None
        objects.setdefault(-1 - part if within is None else roots[within], []).append(part)
    return list(objects.values())


def solid_pieces(subject: Subject) -> tuple[list[Piece], str]:
    """Those whose faces tell inside from outside, and why a clean result would not vouch for all of them."""
    pieces = subject.shared(pieces_of)
    doubtful = sum(len(piece.copies) for piece in pieces if piece.miswound or any(map(is_open, piece.meshes)))
    reason = f"It cannot be sure of {counted(doubtful, 'open or wrongly wound part')}." if doubtful else ""
    return [piece for piece in pieces if not piece.miswound and piece.areas.any()], reason
