"""Which part and material each face of an OBJ file has, from its `o`, `g` and `usemtl` statements."""

from collections import Counter

import numpy as np

from meshcue.contract.files.text import as_name
from models3d.geometry.formats.surface import Indices
from models3d.geometry.refusals import check_parts
from models3d.geometry.scene import Group


class Outline:
    """Every `o` starts an object. Within one, groups of the same name are one part, as the format has it.

    Names stay bytes until the end: two in an unknown encoding are still two.
    """

    def __init__(self) -> None:
        self.materials: dict[bytes, int] = {}
        self._object = (0, b"")
        self._group = b""
        self._material = b""
        self._parts: dict[tuple[tuple[int, bytes], bytes], int] = {}
        self._run_ends = [0]
        self._run_parts: list[int] = []
        self._run_materials: list[int] = []

    def start_object(self, name: bytes) -> None:
        self._object, self._group = (self._object[0] + 1, name), b""

    def start_group(self, name: bytes) -> None:
        self._group = b"" if name in (b"default", b"(null)") else name

    def use_material(self, name: bytes) -> None:
        self._material = name

    def advance(self, face_count: int) -> None:
        """Gives the faces up to `face_count` to the current part and material."""
        if face_count > self._run_ends[-1]:
            self._run_ends.append(face_count)
            self._run_parts.append(self._parts.setdefault((self._object, self._group), len(self._parts)))
            self._run_materials.append(self.materials.setdefault(self._material, len(self.materials)))
            check_parts(len(self._parts))

    def face_parts(self) -> Indices:
        return np.repeat(np.array(self._run_parts, np.int32), np.diff(self._run_ends))

    def face_materials(self, scene_indices: list[int]) -> Indices:
        """`scene_indices` has an entry for each of `materials`."""
        return np.repeat(np.array(scene_indices, np.int32)[self._run_materials], np.diff(self._run_ends))

    def tree(self) -> tuple[list[str], list[int | None], list[Group]]:
        """Each part's name and group. Only a named object of several parts becomes a group."""
        part_counts = Counter(owner for owner, _ in self._parts)
        assemblies = [owner for owner, count in part_counts.items() if count > 1 and owner[1]]
        groups = {owner: index for index, owner in enumerate(assemblies)}
        names = [(group or owner[1]) if owner in groups else (owner[1] or group) for owner, group in self._parts]
        return (
            [as_name(name) for name in names],
            [groups.get(owner) for owner, _ in self._parts],
            [Group(as_name(name)) for _, name in assemblies],
        )
