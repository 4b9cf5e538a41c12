import io
import zipfile

import pytest

from meshcue.contract.errors import Code
from models3d.geometry.formats.identify import identify
from models3d.geometry.source import Source
from tests.geometry.formats import plain_files as files
from tests.geometry.formats.plain_files import random_mesh, refused, write


def package():
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        archive.writestr("3D/3dmodel.model", "<model/>")
    return output.getvalue()


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (files.binary_stl(*random_mesh(0), header=b"ply <html>"), "stl"),
        (files.ascii_stl(*random_mesh(0)).upper().encode("utf-16"), "stl"),
        ("# note\r" + files.obj(*random_mesh(0)), "obj"),
        (files.binary_ply(*random_mesh(0)), "ply"),
        ("# note\nC" + files.off(*random_mesh(0)), "off"),
        (b"glTF\2\0\0\0", "glb"),
        ('\ufeff {"asset": {"version": "2.0"}}', "gltf"),
        (package(), "3mf"),
        ("ISO-10303-21;\nHEADER;", "step"),
        (" " * 72 + "S0000001\n", "iges"),
        ("DBRep_DrawableShape\n\nCASCADE Topology V1", "brep"),
    ],
    ids=lambda value: value if len(value) < 5 else "",
)
@pytest.mark.parametrize("name", ["download", "wrong.stl", "wrong.GLB"])
def test_content_outranks_the_name(tmp_path, content, expected, name):
    assert identify(Source(name, write(tmp_path, {"file": content})["file"])).name == expected


@pytest.mark.parametrize("content", [b"", b" \r\n", b"\xef\xbb\xbf"])
def test_an_empty_file_is_empty(tmp_path, content):
    refused(tmp_path, "a.step", content, "empty", Code.MODEL_EMPTY)


@pytest.mark.parametrize(
    ("name", "content", "cause", "remedy"),
    [
        ("a.stl", "\n<!DOCTYPE html><html>", "HTML page", "Download"),
        ("a.glb", "version https://git-lfs.github.com/spec/v1\noid sha256:0", "Git LFS", "git lfs pull"),
        ("a.SLDPRT", b"\1\2\3", "SolidWorks", "STEP"),
        ("a.ipt", b"\xd0\xcf\x11\xe0\xa1", "Inventor", "STEP"),
        ("a.obj", b"BLENDER-v300", "Blender", ".glb"),
        ("a.blend", b"\x1f\x8b\x08\0", "Blender", ".glb"),
        ("a.stp", "ISO-10303-21;FILE_SCHEMA(('IFC4'));", "IFC", ".glb"),
        ("notes.txt", "Dear all", "not a 3D model", "STL"),
        ("a.stl", "404: Not Found", "not an STL", "download"),
        ("a.obj", "404: Not Found", "not an OBJ", "download"),
    ],
)
def test_what_is_no_model_is_named_with_a_remedy(tmp_path, name, content, cause, remedy):
    assert remedy in refused(tmp_path, name, content, cause).next
