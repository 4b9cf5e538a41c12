import numpy as np
import pytest

from meshcue.contract.files.materials import Texture
from tests.geometry.formats.gltf.samples import TRIANGLE, data_uri, picture


def test_factors_become_srgb_and_unused_materials_are_dropped(builder, load):
    builder.material(normalTexture={"index": 99})
    extensions = {"KHR_materials_emissive_strength": {"emissiveStrength": 4}, "KHR_materials_unlit": {}}
    fields = {"emissiveFactor": [1, 0.2, 0], "alphaMode": "BLEND", "doubleSided": True, "extensions": extensions}
    builder.box(material=builder.material((0.2, 0, 1, 0.2), name="lamp", pbr={"roughnessFactor": 0.3}, **fields))
    scene = load(builder)
    (material,) = scene.materials
    assert scene.parts[0].material == 0
    assert material.color == pytest.approx((0.4845, 0, 1, 0.2), abs=1e-4)
    assert material.emissive == pytest.approx((1, 0.4845, 0), abs=1e-4)
    assert (material.name, material.roughness, material.emissive_strength) == ("lamp", 0.3, 4)
    assert (material.alpha_mode, material.double_sided, material.unlit) == ("blend", True, True)


def test_glass_is_see_through_and_an_opaque_alpha_is_ignored(builder, load):
    builder.box(material=builder.material(extensions={"KHR_materials_transmission": {"transmissionFactor": 1}}))
    builder.box(material=builder.material((1, 1, 1, 0)))
    looks = [(material.alpha_mode, material.color[3]) for material in load(builder).materials]
    assert looks == [("blend", pytest.approx(0.3)), ("opaque", 1)]


@pytest.mark.parametrize(
    ("diffuse", "specular", "metallic"), [([1, 0.2, 0, 1], [0.04] * 3, 0), ([0, 0, 0, 1], [1, 0.2, 0], 1)]
)
def test_specular_glossiness_becomes_plastic_or_metal(builder, load, diffuse, specular, metallic):
    glossy = {"diffuseFactor": diffuse, "specularFactor": specular, "glossinessFactor": 0.75}
    builder.box(material=builder.material(extensions={"KHR_materials_pbrSpecularGlossiness": glossy}))
    (material,) = load(builder).materials
    assert material.color == pytest.approx((1, 0.4845, 0, 1), abs=1e-4)
    assert (material.metallic, material.roughness) == pytest.approx((metallic, 0.25))


def test_a_texture_keeps_its_sampler_transform_and_uv_set(builder, load):
    texture = builder.texture(picture(), sampler=builder.add("samplers", magFilter=9728, wrapS=33071, wrapT=33648))
    transform = {"offset": [0.5, 0], "scale": [2, 3], "rotation": 1, "texCoord": 1}
    info = {"index": texture, "extensions": {"KHR_texture_transform": transform}}
    builder.box(material=builder.material(pbr={"baseColorTexture": info}, occlusionTexture={"index": texture}))
    scene = load(builder)
    sampled = {"image": 0, "wrap": ("clamp", "mirror"), "nearest": True}
    assert [image.data for image in scene.images] == [picture()]
    assert scene.materials[0].color_texture == Texture(uv_set=1, offset=(0.5, 0), scale=(2, 3), rotation=1, **sampled)
    assert scene.materials[0].occlusion_texture == Texture(**sampled)


@pytest.mark.parametrize("uv_set", [0, 1, 2])
def test_a_texture_is_laid_by_the_uv_set_that_it_names(builder, load, uv_set):
    material = builder.material(pbr={"baseColorTexture": {"index": builder.texture(picture()), "texCoord": uv_set}})
    attributes = {f"TEXCOORD_{number}": builder.accessor(np.full((3, 2), number)) for number in range(3)}
    builder.mesh(builder.primitive(TRIANGLE, attributes=attributes, material=material))
    scene = load(builder)
    (mesh,) = scene.meshes
    assert ((mesh.uvs, mesh.second_uvs)[scene.materials[0].color_texture.uv_set] == uv_set).all()


def test_pictures_come_from_sidecars_data_uris_and_extensions(builder, load):
    webp = builder.add("images", uri=data_uri(picture("blue", "WEBP")))
    absent = {"EXT_texture_webp": {"source": builder.add("images", uri="absent.webp")}}
    builder.add("textures", source=builder.add("images", uri="maps/oak%20wood.png"), extensions=absent)
    builder.add("textures", extensions={"EXT_texture_webp": {"source": webp}})
    builder.box(material=builder.material(pbr={"baseColorTexture": {"index": 0}}, emissiveTexture={"index": 1}))
    scene = load(builder, {"maps/oak wood.png": picture()})
    assert [image.media_type for image in scene.images] == ["image/png", "image/webp"]
    assert scene.notices == []


def test_lost_pictures_are_notices_and_leave_the_base_colour(builder, load):
    builder.add("textures", source=builder.add("images", uri="http://model.invalid/glow.png"))
    pbr = {"metallicFactor": 1, "metallicRoughnessTexture": {"index": builder.texture(b"not a picture")}}
    builder.box(material=builder.material((1, 0, 0, 1), pbr=pbr, emissiveTexture={"index": 0}, emissiveFactor=[1] * 3))
    scene = load(builder)
    (material,) = scene.materials
    assert [notice.code for notice in scene.notices] == ["MISSING_TEXTURE", "UNREADABLE_TEXTURE"]
    assert (material.color, material.emissive, material.metallic) == ((1, 0, 0, 1), (0, 0, 0), 0)
