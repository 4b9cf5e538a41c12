"""The parts of a glTF 2.0 document that are read. Past this schema every value has the right type and shape."""

from collections.abc import Sequence
from typing import Annotated, Literal, TypeVar, cast, dataclass_transform

from pydantic import AliasChoices, AliasPath, BeforeValidator, ConfigDict, Field
from pydantic.alias_generators import to_camel
from pydantic.dataclasses import dataclass

from models3d.geometry.refusals import malformed


def _as_text(value: object) -> str:
    """JSON can spell half of a surrogate pair, which no later layer could store."""
    text = str(value)
    return text if text.isascii() else text.encode(errors="replace").decode()


Item = TypeVar("Item")
Whole = Annotated[int, Field(ge=0, lt=1 << 48)]
Name = Annotated[str, BeforeValidator(_as_text)]
Vector2 = tuple[float, float]
Vector3 = tuple[float, float, float]
Vector4 = tuple[float, float, float, float]
ComponentType = Literal[5120, 5121, 5122, 5123, 5124, 5125, 5126]


def lookup(items: Sequence[Item], index: int, kind: str) -> Item:
    if index >= len(items):
        raise malformed(f"It refers to {kind} {index:,}, which is out of range: there are {len(items):,}.")
    return items[index]


def _extension(*path: str) -> AliasPath:
    return AliasPath("extensions", *path)


@dataclass_transform(kw_only_default=True)
def _element(cls: type[Item]) -> type[Item]:
    """Slotted dataclasses, since a large file has a million of them, and they are lighter than pydantic's models."""
    config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, validate_by_name=True)
    return cast(type[Item], dataclass(cls, config=config, kw_only=True, slots=True, eq=False))


@_element
class Buffer:
    uri: Name | None = None


@_element
class ByteRange:
    buffer: Whole
    byte_offset: Whole = 0
    byte_length: Whole
    byte_stride: Whole = 0


@_element
class Meshopt(ByteRange):
    count: Whole
    mode: Literal["ATTRIBUTES", "TRIANGLES", "INDICES"]
    filter: Literal["NONE", "OCTAHEDRAL", "QUATERNION", "EXPONENTIAL", "COLOR"] = "NONE"


@_element
class BufferView(ByteRange):
    packed: Meshopt | None = Field(
        None,
        validation_alias=AliasChoices(_extension("KHR_meshopt_compression"), _extension("EXT_meshopt_compression")),
    )


@_element
class SparseValues:
    buffer_view: Whole
    byte_offset: Whole = 0


@_element
class SparseIndices(SparseValues):
    component_type: Literal[5121, 5123, 5125]


@_element
class Sparse:
    count: Whole
    indices: SparseIndices
    values: SparseValues


@_element
class Accessor:
    buffer_view: Whole | None = None
    byte_offset: Whole = 0
    component_type: ComponentType
    normalized: bool = False
    count: Whole
    type: Literal["SCALAR", "VEC2", "VEC3", "VEC4", "MAT2", "MAT3", "MAT4"]
    sparse: Sparse | None = None


@_element
class Draco:
    buffer_view: Whole
    attributes: dict[str, Whole]


@_element
class Primitive:
    attributes: dict[str, Whole]
    indices: Whole | None = None
    material: Whole | None = None
    mode: Annotated[int, Field(ge=0, le=6)] = 4
    targets: tuple[dict[str, Whole], ...] = ()
    draco: Draco | None = Field(None, validation_alias=_extension("KHR_draco_mesh_compression"))


@_element
class Mesh:
    name: Name = ""
    primitives: tuple[Primitive, ...] = ()
    weights: tuple[float, ...] = ()


@_element
class Node:
    name: Name = ""
    children: tuple[Whole, ...] = ()
    mesh: Whole | None = None
    skin: Whole | None = None
    weights: tuple[float, ...] = ()
    matrix: Annotated[tuple[float, ...], Field(min_length=16, max_length=16)] | None = None
    translation: Vector3 = (0, 0, 0)
    rotation: Vector4 = (0, 0, 0, 1)
    scale: Vector3 = (1, 1, 1)
    instances: dict[str, Whole] | None = Field(
        None, validation_alias=_extension("EXT_mesh_gpu_instancing", "attributes")
    )
    visible: bool = Field(True, validation_alias=_extension("KHR_node_visibility", "visible"))


@_element
class Skin:
    joints: Annotated[tuple[Whole, ...], Field(min_length=1)]
    inverse_bind_matrices: Whole | None = None


@_element
class Scene:
    nodes: tuple[Whole, ...] = ()


@_element
class Image:
    name: Name = ""
    uri: Name | None = None
    buffer_view: Whole | None = None


@_element
class Sampler:
    mag_filter: int = 9729
    wrap_s: int = 10497
    wrap_t: int = 10497


@_element
class Texture:
    sampler: Whole | None = None
    source: Whole | None = None
    webp: Whole | None = Field(None, validation_alias=_extension("EXT_texture_webp", "source"))
    avif: Whole | None = Field(None, validation_alias=_extension("EXT_texture_avif", "source"))
    ktx2: Whole | None = Field(None, validation_alias=_extension("KHR_texture_basisu", "source"))
    dds: Whole | None = Field(None, validation_alias=_extension("MSFT_texture_dds", "source"))


@_element
class TextureTransform:
    offset: Vector2 = (0, 0)
    rotation: float = 0
    scale: Vector2 = (1, 1)
    tex_coord: Whole | None = None


@_element
class TextureInfo:
    index: Whole
    tex_coord: Whole = 0
    scale: float = 1
    transform: TextureTransform = Field(TextureTransform(), validation_alias=_extension("KHR_texture_transform"))


@_element
class MetallicRoughness:
    base_color_factor: Vector4 = (1, 1, 1, 1)
    base_color_texture: TextureInfo | None = None
    metallic_factor: float = 1
    roughness_factor: float = 1
    metallic_roughness_texture: TextureInfo | None = None


@_element
class SpecularGlossiness:
    diffuse_factor: Vector4 = (1, 1, 1, 1)
    diffuse_texture: TextureInfo | None = None
    specular_factor: Vector3 = (1, 1, 1)
    glossiness_factor: float = 1
    specular_glossiness_texture: TextureInfo | None = None


@_element
class Transmission:
    transmission_factor: float = 0
    transmission_texture: TextureInfo | None = None


@_element
class Material:
    name: Name = ""
    pbr_metallic_roughness: MetallicRoughness = MetallicRoughness()
    normal_texture: TextureInfo | None = None
    occlusion_texture: TextureInfo | None = None
    emissive_texture: TextureInfo | None = None
    emissive_factor: Vector3 = (0, 0, 0)
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"] = "OPAQUE"
    alpha_cutoff: float = 0.5
    double_sided: bool = False
    emissive_strength: float = Field(
        1, validation_alias=_extension("KHR_materials_emissive_strength", "emissiveStrength")
    )
    specular_glossiness: SpecularGlossiness | None = Field(
        None, validation_alias=_extension("KHR_materials_pbrSpecularGlossiness")
    )
    transmission: Transmission = Field(Transmission(), validation_alias=_extension("KHR_materials_transmission"))
    unlit: dict[str, object] | None = Field(None, validation_alias=_extension("KHR_materials_unlit"))


@_element
class Document:
    scene: Whole | None = None
    scenes: tuple[Scene, ...] = ()
    nodes: tuple[Node, ...] = ()
    meshes: tuple[Mesh, ...] = ()
    skins: tuple[Skin, ...] = ()
    accessors: tuple[Accessor, ...] = ()
    buffer_views: tuple[BufferView, ...] = ()
    buffers: tuple[Buffer, ...] = ()
    materials: tuple[Material, ...] = ()
    textures: tuple[Texture, ...] = ()
    samplers: tuple[Sampler, ...] = ()
    images: tuple[Image, ...] = ()


@_element
class Asset:
    version: Name = ""
    min_version: Name = ""


@_element
class Preamble:
    """What decides whether, and how, the rest can be read."""

    asset: Asset = Asset()
    extensions_required: tuple[Name, ...] = ()
