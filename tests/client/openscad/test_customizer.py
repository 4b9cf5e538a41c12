import re
import subprocess

from meshcue.client.openscad.customizer import parameters_of
from meshcue.client.openscad.outline import outline_of

CODE = """\
most = 1; // [5]
// Not this line
// Outer width
width = 3.14159265; // [-1:0.5:4]
/* [Text] */
font = "10"; // [a b, c:See, 10]
screw = 10; // [10:S, 20:M]
label = "a;b = 1; // c"; // 8
fine = 2; // .5
size = [1, /* y */ 2, -3]; // [-10:10]
on = true; // some words
i = 1; j = 2; // [0:3]
area = width * 2;
steps = [for (a = 0; a < 3; a = a + 1) a];
// old = 4;
cube(size = 1);
/* [Hidden] */
secret = 1;
/* [Late] */
module part() { inner = 1; }
late = 1;
"""


def test_groups_ranges_and_choices_come_from_the_comments():
    found = {name: parameter.wire() for name, parameter in parameters_of(CODE, outline_of(CODE)).items()}
    for name, fields in found.items():
        assert (fields.pop("name"), fields.pop("group", None)) == (name, None if name in ("most", "width") else "Text")
    assert found == {
        "most": {"value": 1, "min": 0, "max": 5},
        "width": {"value": 3.14159265, "description": "Outer width", "min": -1, "step": 0.5, "max": 4},
        "font": {"value": "10", "choices": [{"value": "a b"}, {"value": "c", "label": "See"}, {"value": "10"}]},
        "screw": {"value": 10, "choices": [{"value": 10, "label": "S"}, {"value": 20, "label": "M"}]},
        "label": {"value": "a;b = 1; // c", "max_length": 8},
        "fine": {"value": 2, "step": 0.5},
        "size": {"value": [1, 2, -3], "min": -10, "max": 10},
        "on": {"value": True},
        "i": {"value": 1},
        "j": {"value": 2},
    }


def test_the_names_are_those_that_openscad_finds(tmp_path):
    tree = tmp_path / "tree.ast"
    subprocess.run(["openscad", "-o", tree, "-"], input=CODE.encode(), check=True, capture_output=True)
    outline = outline_of(CODE)
    assert [entry.name for entry in outline.assignments] == re.findall(r"(?m)^(\w+) = ", tree.read_text())
    annotated = re.findall(r"(?m)^//Parameter.*\n(\w+) = ", tree.read_text())
    assert [*parameters_of(CODE, outline), "secret"] == annotated
