import pytest

from meshcue.client.openscad.values import fitted, from_typed
from meshcue.contract.errors import MeshCueError


@pytest.mark.parametrize(
    ("text", "default", "value"),
    [
        ("40", 1, 40),
        (" -1.5e1 ", 1, -15),
        ("2,5", 1, 2.5),
        ("0,125", 1, 0.125),
        ("Hello world", "", "Hello world"),
        ("007", "", "007"),
        ("true", "", "true"),
        ("1,5", "", "1,5"),
        ('"quoted"', "", "quoted"),
        ("", "x", ""),
        ("True", False, True),
        ("[1,2,3]", [0, 0, 0], [1, 2, 3]),
        ("1,2,3", [0, 0, 0], [1, 2, 3]),
        ("[1, 2.5, 3, 4]", [0, 0, 0], [1, 2.5, 3, 4]),
        ('[[1,2],["a",true]]', [[0]], [[1, 2], ["a", True]]),
        ("12", None, 12),
        ("cube(9)", None, "cube(9)"),
    ],
)
def test_a_typed_value_takes_the_kind_of_the_files_own(text, default, value):
    assert repr(from_typed("x", text, default)) == repr(value)


@pytest.mark.parametrize(
    ("text", "default", "saying"),
    [
        ("1,250", 1, "two things"),
        ("[1,5, 2, 3]", [0, 0, 0], "decimal commas"),
        ("[1,5; 2; 3]", [0, 0, 0], "decimal commas"),
        ("40mm", 1, "takes a number"),
        ("1; cube(9)", 1, "takes a number"),
        ("1e999", 1, "takes a number"),
        ("true", 1, "takes a number"),
        ("[1, f(2)]", [0, 0], "takes a vector"),
        ("maybe", True, "true or false"),
        ("a\x03b", "", "plain text"),
    ],
)
def test_an_unclear_value_is_refused_by_its_cause(text, default, saying):
    with pytest.raises(MeshCueError, match=saying):
        from_typed("x", text, default)


def test_quotes_in_data_are_part_of_the_text():
    assert fitted("x", '"Hi"', "") == '"Hi"'
