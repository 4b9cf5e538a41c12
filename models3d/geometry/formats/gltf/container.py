"""From a .gltf or .glb file to its checked document and its binary chunk."""

import json
import struct
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from pydantic import TypeAdapter, ValidationError

from meshcue.contract import limits
from meshcue.contract.files.text import as_utf8
from models3d.geometry.formats.gltf.schema import Document, Preamble
from models3d.geometry.formats.gltf.version1 import upgrade
from models3d.geometry.refusals import malformed

Bytes = NDArray[np.uint8]
Checked = TypeVar("Checked")

_HEADER_BYTES = 20
_READ_EXTENSIONS = {
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_transmission",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
    "KHR_texture_basisu",
    "KHR_texture_transform",
    "MSFT_texture_dds",
}
# These change lighting, animation or a model's place on the globe, never its shape.
_IGNORED_EXTENSIONS = {
    "CESIUM_RTC",
    "EXT_lights_image_based",
    "KHR_animation_pointer",
    "KHR_lights_punctual",
    "KHR_materials_anisotropy",
    "KHR_materials_clearcoat",
    "KHR_materials_common",
    "KHR_materials_diffuse_transmission",
    "KHR_materials_dispersion",
    "KHR_materials_ior",
    "KHR_materials_iridescence",
    "KHR_materials_sheen",
    "KHR_materials_specular",
    "KHR_materials_variants",
    "KHR_materials_volume",
    "KHR_technique_webgl",
    "KHR_techniques_webgl",
    "KHR_xmp_json_ld",
}


def read_container(path: Path) -> tuple[Document, Bytes | None]:
    data = np.fromfile(path, np.uint8)
    text, binary = _split_glb(data) if data[:4].tobytes() == b"glTF" else (data, None)
    tree = _parse_json(text.tobytes())
    preamble = _checked(Preamble, tree)
    _check_support(preamble)
    # Version 1 names its objects where version 2 numbers them, and often leaves the version itself out.
    if isinstance(tree.get("meshes"), dict) and not preamble.asset.version.startswith("2"):
        tree = upgrade(tree)
    return _checked(Document, tree), binary


def _split_glb(data: Bytes) -> tuple[Bytes, Bytes | None]:
    if len(data) < _HEADER_BYTES:
        raise malformed("It is cut off inside the GLB header.")
    version, length, text_length, text_type = struct.unpack_from("<3I4s", data.data, 4)
    if version not in (1, 2):
        raise malformed(f"It is a version {version} GLB container.", "Export it as glTF 2.0, then publish it.")
    end = _HEADER_BYTES + text_length
    if max(length, end) > len(data):
        raise malformed(f"It is cut off: its header promises {max(length, end):,} bytes, but it has {len(data):,}.")
    text = data[_HEADER_BYTES:end]
    if version == 1:
        return text, data[end:]
    if text_type != b"JSON":
        raise malformed("Its first GLB chunk is not JSON.")
    while end + 8 <= length:
        chunk_length, chunk_type = struct.unpack_from("<I4s", data.data, end)
        end += 8
        if chunk_type == b"BIN\0":
            return text, data[end : end + chunk_length]
        if chunk_length == 0:
            break
        end += chunk_length
    return text, None


def _parse_json(text: bytes) -> Any:
    try:
        # Some exporters pad the JSON chunk with zeros instead of spaces.
        return json.loads(as_utf8(text).rstrip(b"\0").decode(errors="replace"), object_hook=_without_nulls)
    except (ValueError, RecursionError) as error:
        raise malformed(f"Its JSON is damaged or cut off: {error}.") from None


def _without_nulls(fields: dict[str, Any]) -> dict[str, Any]:
    """Exporters write null for what they mean to leave out."""
    return {key: value for key, value in fields.items() if value is not None} if None in fields.values() else fields


def _checked(model: type[Checked], tree: Any) -> Checked:
    try:
        return TypeAdapter(model).validate_python(tree, by_name=False)
    except ValidationError as error:
        first = error.errors(include_url=False, include_input=False)[0]
        place = ".".join(map(str, first["loc"]))[: limits.NAME_CHARACTERS] or "the top level"
        reason = "Input should be an object" if first["type"] == "dataclass_type" else first["msg"]
        raise malformed(f"Its glTF data is invalid at {place}. {reason}.") from None


def _check_support(preamble: Preamble) -> None:
    asset = preamble.asset
    if asset.version.partition(".")[0] not in ("", "1", "2") or asset.min_version not in ("", "2", "2.0"):
        version = (asset.min_version or asset.version)[: limits.NAME_CHARACTERS]
        raise malformed(f"It is glTF {version}; versions 1.0 and 2.0 are read.", "Export it as glTF 2.0.")
    if unknown := sorted(set(preamble.extensions_required) - _READ_EXTENSIONS - _IGNORED_EXTENSIONS):
        names = ", ".join(name[: limits.NAME_CHARACTERS] for name in unknown[:5])
        raise malformed(f"It requires a glTF extension that is not read: {names}.", "Export it without that extension.")
