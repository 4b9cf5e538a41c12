"""What is printed in one go, as it lies on the bed: a part, or in a slicer project an object with all its parts."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial.transform import Rotation

from models3d.findings import counted
from models3d.geometry.areas import area_vectors, lengths
from models3d.geometry.checks.shells import Mask, Winding, is_open, shells_of
from models3d.geometry.checks.slicer_bed import SlicerProject
from models3d.geometry.checks.subject import Spot, Subject
from models3d.geometry.placements import Floats, normal_matrix
from models3d.geometry.scene import Mesh
from models3d.geometry.triangle_search import Found, TriangleSearch

DOWN = np.array([0.0, 0.0, -1.0])
# Millimetres.
LAYER = 0.2
HAIR = 0.01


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
        vertices, triangles, neighbours, normals, self._outward = [], [], [], [], []
        self.starts = np.cumsum([0, *(len(mesh.triangles) for mesh in meshes)])
        first_vertex = 0
        for mesh, placement, start in zip(meshes, placements, self.starts.tolist(), strict=False):
            surface, linear = shells_of(mesh).surface, turn @ placement[:3, :3]
            vertices.append(surface.vertices @ linear.T + turn @ (placement[:3, 3] - placements[0, :3, 3]))
            triangles.append(surface.triangles + first_vertex)
            self._outward.append(triangles[-1][:, ::-1] if np.linalg.det(linear) < 0 else triangles[-1])
            neighbours.append(np.where(surface.neighbours < 0, -1, surface.neighbours + start))
            normals.append(surface.normals @ normal_matrix(linear).T)
            first_vertex += len(surface.vertices)
        self.vertices, self.triangles = np.concatenate(vertices), np.concatenate(triangles)
        self.neighbours, self.normals = np.concatenate(neighbours), np.concatenate(normals)
        self.normals /= np.maximum(lengths(self.normals.T), 1e-300)[:, None]
        self.areas = lengths(area_vectors(self.vertices, self.triangles))
        self.areas[np.concatenate([shells_of(mesh).idle for mesh in meshes])] = 0
        self.used = np.flatnonzero(np.bincount(self.triangles.ravel()))
        low, high = self.vertices[self.used].min(axis=0), self.vertices[self.used].max(axis=0)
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
        """It has several bodies, so a face may lie within material."""
        return sum(shells_of(mesh).body_count for mesh in self.meshes) > 1

    @cached_property
    def winding(self) -> Winding:
        return Winding(self.vertices, np.concatenate(self._outward))

    def buried(self, points: Floats) -> Mask:
        """For points just outside a face: whether another body's material is there."""
        return self.winding.at(points) > 0.5 if self.layered and len(points) else np.zeros(len(points), bool)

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
