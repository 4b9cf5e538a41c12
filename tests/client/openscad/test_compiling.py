import codecs
import json
import shutil
import subprocess
import zipfile

import numpy as np
import pytest

from meshcue.client.building import Recipe, build
from meshcue.contract.errors import MeshCueError
from tests.scad_builder import BLOCK, ENDLESS, write
from tests.stl_builder import box


def model_of(built):
    return next(iter(built.compiled.values()))


def corners_of(built):
    facets = np.frombuffer(model_of(built).read_bytes()[84:], np.dtype([("points", "<f4", (4, 3)), ("_", "<u2")]))
    return facets["points"][:, 1:]


def size_of(built):
    return pytest.approx(np.ptp(corners_of(built), axis=(0, 1)).tolist(), abs=1e-4)


def failure(compiled, files, **recipe):
    with pytest.raises(MeshCueError) as caught:
        compiled(files, **recipe)
    return caught.value.problem


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: codecs.BOM_UTF8 + text.replace("\n", "\r\n").encode(),
        lambda text: text.encode("utf-16"),
    ],
)
def test_includes_and_imports_are_compiled_and_stored_however_they_were_saved(compiled, saved):
    files = {
        "boîte/MA BOÎTE.SCAD": saved('// é\ninclude <../réglages.scad>\nuse <lib/P.SCAD>\npart(w);\necho("é", w);\n'),
        "réglages.scad": saved("// Größe\nw = 2;\n"),
        "boîte/lib/P.SCAD": saved('module part(w) scale([w, 1, 1]) import("a b.stl");\n'),
        "boîte/lib/a b.stl": box(),
    }
    built = compiled(files | {"unrelated.scad": "cube(1);"}, typed=["w=3"])
    assert size_of(built) == [30, 10, 10]
    assert next(iter(built.source)) == "boîte/MA BOÎTE.SCAD"
    assert {
        name: data if isinstance(data, bytes) else data.read_bytes() for name, data in built.source.items()
    } == files
    assert [entry.wire() for entry in built.build.diagnostics] == [{"severity": "echo", "message": '"é", 3'}]
    broken = failure(compiled, files | {"réglages.scad": saved("w = 2;\nx = ;\n")}).diagnostics[0]
    assert (broken.file, broken.line) == ("réglages.scad", 2)


def test_what_is_outside_or_hidden_is_named_and_not_stored(compiled, workspace, tmp_path, monkeypatch):
    write(tmp_path, {"libraries/Gears/gear.scad": "module gear() { cube(4); sloppy(); }", "private/x.scad": "x = 1;"})
    monkeypatch.setenv("OPENSCADPATH", str(tmp_path / "libraries"))
    write(workspace, {".secret.scad": "y = 1;", "real.scad": "z = 1;"})
    (workspace / "linked").symlink_to(tmp_path / "private")
    (workspace / "alias.scad").symlink_to("real.scad")
    built = compiled(
        "use <Gears/gear.scad>\ninclude <linked/x.scad>\ninclude <.secret.scad>\ninclude <alias.scad>\ngear();"
    )
    assert set(built.source) == {"main.scad", "alias.scad", "real.scad"}
    assert built.build.libraries == [".secret.scad", "Gears/gear.scad", "private/x.scad"]
    assert [(entry.severity, entry.file) for entry in built.build.diagnostics] == [("warning", "Gears/gear.scad")]


@pytest.mark.parametrize(
    ("code", "file", "line", "saying"),
    [
        ("\ncube(1", "main.scad", 2, "syntax error"),
        ("use <lib/broken.scad>", "lib/broken.scad", 2, "syntax error"),
        ("include <lib/unknown.scad>", "lib/unknown.scad", 3, "unknown module 'cubbe'"),
        ("\ncube(wdth);", "main.scad", 2, "unknown variable"),
        ("x = f(1);", "main.scad", 1, "unknown function"),
        ("\n\ninclude <gone.scad>", "main.scad", 3, "gone.scad"),
        ("use <gone.scad>", "main.scad", 1, "gone.scad"),
        ('\nimport("gone.stl");', "main.scad", 2, "'gone.stl'"),
        ('\nimport("part.step");', "main.scad", 2, "Unsupported file format"),
        ('surface("gone.dat");', "main.scad", 1, "'gone.dat'"),
        ('echo("5\\" wide");\nassert(false, "too thin");', "main.scad", 2, "too thin"),
        ("polyhedron([[0, 0, 0], [1, 0, 0], [0, 1, 0]], [[0, 1, 2]]);", None, None, "not closed"),
    ],
)
def test_a_fault_fails_the_compile_even_where_openscad_exits_with_zero(compiled, code, file, line, saying):
    others = {"lib/broken.scad": "\nmodule a( {", "lib/unknown.scad": "\n\ncubbe();"}
    problem = failure(compiled, {"main.scad": f"cube(2); {code}\n"} | others)
    first = problem.diagnostics[0]
    assert (problem.code, first.severity, first.file, first.line) == ("COMPILE_FAILED", "error", file, line)
    assert saying in first.message


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("empty.stl", b""),
        ("cut off.STL", box()[:-50]),
        ("none.stl", b"solid a\nendsolid a\n"),
        *((f"page.{suffix}", b"<html>Sign in</html>\n") for suffix in ("stl", "off", "amf", "svg", "dxf", "dat")),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_imported_file_that_holds_no_shape_fails_the_compile(compiled, name, content):
    call = {"svg": "linear_extrude(1) import", "dxf": "linear_extrude(1) import", "dat": "surface"}.get(name[-3:])
    problem = failure(compiled, {"main.scad": f'cube(2);\n{call or "import"}("{name}");', name: content})
    first = problem.diagnostics[0]
    assert (problem.code, first.file, first.line) == ("COMPILE_FAILED", "main.scad", 2)
    assert name in first.message


@pytest.mark.parametrize("suffix", ["stl", "off", "amf", "svg", "dxf"])
def test_what_openscad_exports_is_imported(compiled, tmp_path, suffix):
    is_flat = suffix in ("svg", "dxf")
    drawn = write(tmp_path, {"drawn.scad": "square([4, 3]);" if is_flat else "cube([4, 3, 2]);"})
    subprocess.run(["openscad", "-o", tmp_path / f"part.{suffix}", drawn], check=True, capture_output=True)
    code = f'{"linear_extrude(2)" * is_flat} import("part.{suffix}");'
    built = compiled({"main.scad": code, f"part.{suffix}": (tmp_path / f"part.{suffix}").read_bytes()})
    assert size_of(built) == [4, 3, 2]


def test_an_echo_that_looks_like_an_error_is_an_echo(compiled):
    built = compiled('echo("one\\nERROR: two"); cube(1, 2, 3);')
    assert [entry.severity for entry in built.build.diagnostics] == ["warning", "echo"]
    assert built.build.diagnostics[1].message == '"one\nERROR: two"'


def test_an_inch_sign_does_not_join_two_echoes(compiled):
    built = compiled('echo("5\\" wide"); echo("deep"); cube(1);')
    assert [entry.message for entry in built.build.diagnostics] == ['"5" wide"', '"deep"']


@pytest.mark.parametrize("code", ["", "difference() { cube(1); cube(2); }", "difference() { square(1); square(2); }"])
def test_an_empty_result_is_refused(compiled, code):
    assert failure(compiled, code).code == "MODEL_EMPTY"


def test_a_flat_design_is_a_sheet_as_it_renders(compiled):
    built = compiled("w = 1;\nmodule m() square([w, $preview ? 1 : 7]);\ntranslate([100, -50]) m();", typed=["w=30"])
    assert size_of(built) == [30, 7, 0.2]
    assert built.notices[0].code == "SHOWN_AS_SHEET"


@pytest.mark.parametrize("text", ['5" \\', '"); square(99); text("'])
@pytest.mark.parametrize("use", ["text(label, 0.1)", 'text("a", 0.1, language = label)'])
def test_text_on_a_flat_design_stays_text_and_the_sheet_keeps_its_place_and_holes(compiled, text, use):
    plate = "difference() { square([30, 7]); translate([1, 1]) square([4, 2]); }"
    built = compiled(
        f'label = "";\ntranslate([100, -50]) {{ {plate} translate([9, 4]) {use}; }}', proposed={"label": text}
    )
    corners = corners_of(built)
    assert [*corners.min(axis=(0, 1)), *corners.max(axis=(0, 1))] == pytest.approx([100, -50, 0, 130, -43, 0.2])
    assert np.linalg.det(corners.astype(float)).sum() / 6 == pytest.approx((30 * 7 - 4 * 2) * 0.2)


@pytest.mark.parametrize("start", ["", "include <mine.scad>\n"])
def test_the_last_assignment_counts_whichever_file_it_is_in(compiled, start):
    files = {"main.scad": start + "w = 2;\ninclude <mine.scad>\ncube(w);", "mine.scad": "w = 1;"}
    plain = compiled(files)
    assert (size_of(plain), plain.build.parameters[0].value) == ([1, 1, 1], 1)
    assert "<stdin>" not in plain.build.diagnostics[0].message
    assert size_of(compiled(files, typed=["w=2"])) == [2, 2, 2]


def test_names_can_be_set_just_where_they_are_at_the_top_level(compiled):
    code = "{ w = 1; { d = 1; } }\nmodule m() { include <own.scad>\n{ a = 1; } b = 1; }\nh = 1;\ncube([w, d, h]);"
    files = {"main.scad": code, "own.scad": "c = 1;"}
    assert size_of(compiled(files, typed=["w=2", "d=3", "h=4"])) == [2, 3, 4]
    assert "Valid parameters: w, d, h." in failure(compiled, files, typed=["c=2"]).message


def test_a_value_does_not_reach_a_used_librarys_own_variable(compiled):
    files = {"main.scad": "w = 1;\nuse <lib.scad>\ncube([w, own(), 1]);", "lib.scad": "w = 5; function own() = w;"}
    assert size_of(compiled(files, parameters={"w": 9})) == [9, 5, 1]


@pytest.mark.parametrize("where", ["main.scad", "settings.scad"])
def test_text_never_becomes_code(compiled, where):
    text = 'a"; cube(99); b = "\\"; $(touch x) `x` \n include <x> é'
    files = {"main.scad": "include <settings.scad>\ncube([len(label), 1, 1]);\n", "settings.scad": ""}
    files[where] += 'label = "";'
    assert size_of(compiled(files, parameters={"label": text})) == [len(text), 1, 1]


def test_an_unknown_name_is_refused_with_the_valid_ones(compiled):
    assert "Valid parameters: width, label." in failure(compiled, BLOCK, typed=["widht=3"]).message


def test_text_cannot_name_a_file_outside_and_a_reviewers_cannot_name_any(compiled, workspace, tmp_path):
    code = 'name = "a.stl";\npick = "a.stl"; // [a.stl, b.stl]\nnote = "";\nif (!$preview) import(name);\nimport(pick);'
    files = {"main.scad": code, "a.stl": box(), "b.stl": box(), "c.stl": box(), ".d.stl": box()}
    outside = write(tmp_path, {"private.stl": box()})
    write(workspace, files)
    (workspace / "link.stl").symlink_to(outside)
    for name in (str(outside), "../private.stl", "../absent.stl", "link.stl", ".d.stl"):
        assert "names a file outside" in failure(compiled, files, parameters={"name": name}).message
    assert "c.stl" in compiled(files, parameters={"name": "c.stl"}).source
    assert "names a file" in failure(compiled, files, proposed={"name": "c.stl"}).message
    assert compiled(files, proposed={"pick": "b.stl", "note": "c.stl"}).build.values.keys() == {"pick", "note"}


def test_text_cannot_read_a_drawings_dimensions_from_outside(compiled, tmp_path):
    outside = write(tmp_path, {"private.dxf": "0\nSECTION\n0\nEOF\n"})
    code = 'name = "";\nif (name) echo(dxf_dim(file = name, name = "w"));\ncube(1);'
    assert "names a file" in failure(compiled, code, proposed={"name": str(outside)}).message


def test_a_parameter_set_applies_under_given_values(compiled):
    sets = {"parameterSets": {"Très grand": {"size": "[4, 5, 6]", "k": "2", "label": "007", "removed": "1"}}}
    files = {
        "main.scad": 'size = [1, 1, 1];\nk = 1;\nlabel = "";\ncube(size * k);',
        "main.json": codecs.BOM_UTF8 + json.dumps(sets).encode(),
    }
    built = compiled(files, parameter_set="Très grand", typed=["k=3"])
    assert size_of(built) == [12, 15, 18]
    assert built.build.values == {"size": [4, 5, 6], "k": 3, "label": "007"}
    assert "main.json" in built.source
    assert "Très grand" in failure(compiled, files, parameter_set="Petit").next


def test_a_design_without_presets_keeps_its_values_beside_one_that_has_them(workspace, tmp_path):
    sets = json.dumps({"parameterSets": {"Large": {"size": "4"}}})
    lid = write(workspace, {"lid.scad": "size = 1;\ncube(size);", "lid.json": sets})
    base = write(workspace, {"base.scad": "depth = 2;\ncube(depth);"})

    def built(*designs):
        return build(Recipe(designs, parameter_set="Large"), workspace, tmp_path, lambda text: None, set())

    with pytest.raises(MeshCueError, match=r"base\.json"):
        built(base)
    both = built(base, lid)
    assert (both.build.values, list(both.source)) == ({"size": 4}, ["base.scad", "lid.scad", "lid.json"])


def test_a_compile_ends_at_the_time_limit(compiled, monkeypatch):
    monkeypatch.setenv("MESHCUE_COMPILE_SECONDS", "0.2")
    assert "took over 0.2 s" in failure(compiled, ENDLESS).message


def test_without_openscad_the_error_says_how_to_install_it(compiled, monkeypatch):
    monkeypatch.setenv("MESHCUE_OPENSCAD", "no-such-program")
    problem = failure(compiled, BLOCK)
    assert problem.code == "COMPILER_MISSING"
    assert "apt-get install openscad" in problem.next


def test_a_build_with_manifold_is_asked_for_it_and_gives_a_repeatable_3mf(compiled, tmp_path, monkeypatch):
    usage = "  --enable arg  features: roof |\n    lazy-union | textmetrics\n\n  -h [ --help ]\n  --backend arg"
    script = (
        f'#!/bin/sh\ncase "$1 $2" in\n--help*) echo "{usage}"; exit;;\n--version*) ;;\n'
        f'"--backend=Manifold --enable=lazy-union") shift 2;;\n*) exit 9;;\nesac\nexec {shutil.which("openscad")} "$@"'
    )
    stand_in = write(tmp_path, {"newer openscad": script})
    stand_in.chmod(0o755)
    monkeypatch.setenv("MESHCUE_OPENSCAD", str(stand_in))
    first, second = model_of(compiled(BLOCK)), model_of(compiled(BLOCK))
    assert zipfile.ZipFile(first).read("3D/3dmodel.model").count(b"<triangle ") == 12
    assert first.read_bytes() == second.read_bytes()
