"""Builds the scene: a part for each node that draws triangles, and a group for each of their ancestors."""

import gc
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import cached_property

import numpy as np

from meshcue.contract.notices import Notice
from models3d.geometry.formats.gltf import nodes as graph
from models3d.geometry.formats.gltf.accessors import Accessors
from models3d.geometry.formats.gltf.buffers import Buffers
from models3d.geometry.formats.gltf.census import default_weights, take_census
from models3d.geometry.formats.gltf.container import read_container
from models3d.geometry.formats.gltf.materials import Materials
from models3d.geometry.formats.gltf.meshes import build_mesh
from models3d.geometry.formats.gltf.pose import Matrices, Skeleton, read_skeleton
from models3d.geometry.formats.gltf.primitives import Primitives
from models3d.geometry.formats.gltf.schema import Document, Node, lookup
from models3d.geometry.formats.surface import notices_of_undrawn
from models3d.geometry.scene import Group, Matrix, Mesh, Part, Scene
from models3d.geometry.source import Source


def read(source: Source) -> Scene:
    # Numbers that overflow become infinite, which the importer then refuses by name.
    with np.errstate(all="ignore"), _without_collection():
        document, binary = read_container(source.path)
        return _Builder(document, Buffers(document, binary, source)).scene()


@contextmanager
def _without_collection() -> Iterator[None]:
    """The document has no reference cycles, and searching it for them takes a third of a large file's time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class _Builder:
    def __init__(self, document: Document, buffers: Buffers) -> None:
        self._document = document
        self._accessors = Accessors(document, buffers)
        self._primitives = Primitives(self._accessors)
        self._materials = Materials(document, buffers)
        self._nodes = document.nodes or [Node(mesh=index) for index in range(len(document.meshes))]
        self._order = graph.parents_first(self._nodes)
        self._roots = graph.scene_roots(document, self._nodes, self._order)
        self._census = take_census(document, self._nodes, self._order, self._roots, self._accessors)
        self._local = graph.local_matrices(self._nodes)
        self._skeletons: dict[int, Skeleton] = {}
        self._built: dict[Hashable, tuple[int, int | None]] = {}
        self._meshes: list[Mesh] = []
        self._parts: list[Part] = []
        self._groups: list[Group] = []

    def scene(self) -> Scene:
        census = self._census
        notices = notices_of_undrawn(len(census.parts), 0, point=census.points, line=census.lines)
        shown = census.parts | census.groups
        children = {
            index: [child for child in self._nodes[index].children if child in shown] for index in census.groups
        }
        for root in self._roots:
            self._place(root, np.eye(4), None, children)
        images, image_notices = self._materials.images.finish()
        notices += self._left_out() + image_notices
        return Scene(self._meshes, self._parts, self._groups, self._materials.used, images, notices)

    def _place(self, index: int, parent: Matrix, group: int | None, children: dict[int, list[int]]) -> None:
        node = self._nodes[index]
        world = parent.dot(self._local[index])
        if index in children:
            self._groups.append(Group(node.name, group))
            group = len(self._groups) - 1
        if index in self._census.parts:
            self._add_parts(node, world, group)
        for child in children.get(index, ()):
            self._place(child, world, group, children)

    def _add_parts(self, node: Node, placement: Matrix, group: int | None) -> None:
        assert node.mesh is not None
        drawn = self._census.contents[node.mesh].drawn
        joints = None
        if node.skin is not None and any("JOINTS_0" in primitive.attributes for primitive in drawn):
            skeleton = self._skeleton(node.skin)
            placement, joints = skeleton.placement, skeleton.joints
        weights = default_weights(self._document, node)
        key = node.mesh, None if joints is None else node.skin, weights
        if key not in self._built:
            built, material = build_mesh(drawn, self._primitives, self._materials, weights, joints)
            self._built[key] = len(self._meshes), material
            self._meshes.append(built)
        mesh, material = self._built[key]
        name = node.name or self._document.meshes[node.mesh].name
        for one in placement @ graph.instance_matrices(node, self._accessors) if node.instances else [placement]:
            self._parts.append(Part(name, mesh, one, group, material))

    def _skeleton(self, skin: int) -> Skeleton:
        if skin not in self._skeletons:
            found = lookup(self._document.skins, skin, "skin")
            self._skeletons[skin] = read_skeleton(found, self._accessors, self._world)
        return self._skeletons[skin]

    @cached_property
    def _world(self) -> Matrices:
        return graph.world_matrices(self._nodes, self._order, self._local)

    def _left_out(self) -> list[Notice]:
        if len(self._document.scenes) < 2:
            return []
        shown = graph.descendants(self._nodes, self._order, self._roots).union(self._roots)
        count = sum(node.mesh is not None and index not in shown for index, node in enumerate(self._nodes))
        message = (
            f"The file has {len(self._document.scenes):,} scenes, and only its default one is shown. "
            f"Nodes with meshes that are left out: {count:,}."
        )
        return [Notice(code="OTHER_SCENES", message=message)] if count else []
