"""Every property that a document's triangles can name, in one table: a material, a colour or a place on a texture."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from models3d.geometry.formats.threemf.document import Document, PropertyGroup
from models3d.geometry.formats.threemf.library import Library, parse_color
from models3d.geometry.formats.threemf.markup import number
from models3d.geometry.formats.threemf.rows import optional_index
from models3d.geometry.formats.threemf.textures import Layer, blend, notice_approximation, textured_material
from models3d.geometry.scene import NO_MATERIAL, Colors

WHITE = (255, 255, 255, 255)
NO_PROPERTY = 0
"""The table's first row."""
COLOR_ONLY = 1
"""The source of a row that has a colour and no material."""

_MOST_GROUPS = 32


@dataclass(frozen=True, eq=False)
class _Entries:
    sources: NDArray[np.int32]
    """(k,) which of `Properties.material`'s answers each one takes."""
    colors: Colors
    uvs: NDArray[np.float32] | None = None
    texture: dict[str, str] | None = None


class Properties:
    def __init__(self, document: Document, library: Library) -> None:
        self._document, self._library = document, library
        # Materials are made on first use, so that an unused texture is never read.
        self._makers: list[Callable[[], int]] = [lambda: NO_MATERIAL, partial(library.plain, WHITE)]
        self.material = cache(lambda source: self._makers[source]())
        self._groups: dict[int, _Entries] = {}
        # A group may name others that come later in the file, but only of these kinds.
        readers = {
            "basematerials": self._base_materials,
            "colorgroup": self._color_group,
            "texture2dgroup": self._texture_group,
            "compositematerials": self._composites,
            "multiproperties": self._layered,
        }
        for kind, reader in readers.items():
            for group_id, group in document.property_groups.items():
                if group_id >= 0 and group.kind == kind and (entries := reader(group)) and len(entries.sources):
                    self._groups[group_id] = entries
        self._ids = np.array([-1, *sorted(self._groups)])
        ordered = [_Entries(np.zeros(1, np.int32), np.array([WHITE], np.uint8))]
        ordered += [self._groups[group_id] for group_id in self._ids[1:].tolist()]
        self._counts = np.array([len(entries.sources) for entries in ordered], np.int32)
        self._starts = np.cumsum(self._counts, dtype=np.int32) - self._counts
        self.sources = np.concatenate([entries.sources for entries in ordered])
        self.colors = np.concatenate([entries.colors for entries in ordered])
        self.textured = np.repeat([entries.uvs is not None for entries in ordered], self._counts)
        self.uvs = np.zeros((len(self.sources), 2), np.float32)
        if self.textured.any():
            self.uvs[self.textured] = np.concatenate([entries.uvs for entries in ordered if entries.uvs is not None])

    def rows(self, group_ids: NDArray[np.int32], indices: NDArray[np.int32]) -> NDArray[np.int32]:
        """The table's rows for (m,) groups and (m, k) indices in them. A group of -1 means none."""
        slots = np.minimum(np.searchsorted(self._ids, group_ids), len(self._ids) - 1)
        named = group_ids >= 0
        found = named & (self._ids[slots] == group_ids)
        found &= ((indices >= 0) & (indices < self._counts[slots, None])).all(axis=1)
        if (named & ~found).any():
            message = "Some triangles name a colour or material that the file does not define, and are shown plain."
            self._library.notice("MISSING_MATERIAL", message)
        return np.where(found[:, None], self._starts[slots, None] + indices, NO_PROPERTY)

    def _source(self, maker: Callable[[], int]) -> int:
        self._makers.append(maker)
        return len(self._makers) - 1

    def _base_materials(self, group: PropertyGroup) -> _Entries:
        colors = [parse_color(entry.get("displaycolor", "")) for entry in group.entries]
        sources = [
            self._source(partial(self._library.plain, color, entry.get("name", ""))) if color else NO_PROPERTY
            for color, entry in zip(colors, group.entries, strict=True)
        ]
        return _Entries(np.array(sources, np.int32), np.array([color or WHITE for color in colors], np.uint8))

    def _color_group(self, group: PropertyGroup) -> _Entries:
        return _only_colors(group.rows.take_all())

    def _texture_group(self, group: PropertyGroup) -> _Entries | None:
        texture = self._document.textures.get(optional_index(group.attributes.get("texid")))
        if texture is None:
            return None
        # 3MF has (0, 0) at the picture's bottom left.
        uvs = np.clip(np.nan_to_num(group.rows.take_all()), -1e30, 1e30) * (1, -1) + (0, 1)
        return self._textured(uvs.astype(np.float32), texture, [])

    def _textured(self, uvs: NDArray[np.float32], texture: dict[str, str], layers: list[Layer]) -> _Entries:
        source = self._source(partial(textured_material, self._library, texture, layers))
        return _Entries(np.full(len(uvs), source, np.int32), np.full((len(uvs), 4), 255, np.uint8), uvs, texture)

    def _composites(self, group: PropertyGroup) -> _Entries | None:
        bases = self._groups.get(optional_index(group.attributes.get("matid")))
        indices = _indices(group.attributes.get("matindices", ""))
        if bases is None or not indices or max(indices) >= len(bases.colors):
            return None
        mixed = np.empty((len(group.entries), 4), np.uint8)
        for row, entry in enumerate(group.entries):
            words = entry.get("values", "").split()[: len(indices)] or ["0"]
            shares = np.clip(np.nan_to_num([number(word, "A composite's share") for word in words]), 1e-9, 1)
            mixed[row] = np.rint(shares @ bases.colors[indices[: len(shares)]] / shares.sum())
        return _only_colors(mixed)

    def _layered(self, group: PropertyGroup) -> _Entries | None:
        group_ids = _indices(group.attributes.get("pids", ""))[:_MOST_GROUPS]
        if not group.entries or not group_ids or any(group_id not in self._groups for group_id in group_ids):
            return None
        layers = [self._groups[group_id] for group_id in group_ids]
        padding = [0] * len(layers)
        columns = np.array(
            [(_indices(entry.get("pindices", "")) + padding)[: len(layers)] for entry in group.entries]
        ).T
        if any(column.max() >= len(layer.sources) for layer, column in zip(layers, columns, strict=True)):
            return None
        methods = ["mix", *group.attributes.get("blendmethods", "").split(), *["mix"] * len(layers)]
        stack = [
            (layer, column, method == "multiply")
            for layer, column, method in zip(layers, columns, methods, strict=False)
        ]
        pictured = [(layer.uvs[column], layer.texture) for layer, column, _ in stack if layer.uvs is not None]
        if not pictured:
            result = np.ones((len(group.entries), 3), np.float32)
            for layer, column, multiplies in stack:
                result = blend(result, layer.colors[column], multiplies)
            return _only_colors(np.rint(np.column_stack([result, np.ones(len(result))]) * 255).astype(np.uint8))
        uvs, texture = pictured[-1]
        flat = []
        for layer, column, multiplies in stack:
            if layer.uvs is None and (layer.colors[column] == layer.colors[column[0]]).all():
                flat.append(Layer(tuple(layer.colors[column[0]].tolist()), multiplies))
            elif layer.uvs is not None and layer.texture is not None and np.array_equal(layer.uvs[column], uvs):
                flat.append(Layer(layer.texture.get("path", ""), multiplies))
            else:
                notice_approximation(self._library)
        return self._textured(uvs, texture or {}, flat)


def _only_colors(colors: Colors) -> _Entries:
    return _Entries(np.full(len(colors), COLOR_ONLY, np.int32), colors)


def _indices(text: str) -> list[int]:
    return [max(optional_index(word), 0) for word in text.split()]
