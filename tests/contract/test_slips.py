import pytest

from meshcue.client import flags
from meshcue.contract import catalogue
from meshcue.contract.errors import MeshCueError
from meshcue.contract.operation import parse
from meshcue.contract.quality.profiles import BUILT_IN
from meshcue.contract.schemas import input_schema


def parsed(name, **fields):
    return parse(catalogue.operation(name).input, {"project": "p"} | fields)


@pytest.mark.parametrize(
    "point",
    ["[1, -2, 3.5]", "1,-2,3.5", "(1 -2 3.5)", "1 -2 3,5", "1,0; -2; 3,5", "1,-2, 3.5", {"x": 1, "y": -2, "z": 3.5}],
)
def test_a_point_is_taken_however_it_is_written(point):
    assert parsed("mark", point=point, note="[1]").point == (1, -2, 3.5)
    assert parsed("mark", point=point, note="[1]").note == "[1]"


@pytest.mark.parametrize("calls", ['[{"operation": "status"}]', '{"operation": "status"}', {"operation": "status"}])
def test_a_list_may_be_json_text_or_one_bare_item(calls):
    assert [call.operation for call in parsed("batch", calls=calls).calls] == ["status"]


@pytest.mark.parametrize("point", ["1,5 2", "1,5, 2,5, 3,5", "[1, 2", "here", 3])
def test_what_is_no_point_is_still_refused(point):
    with pytest.raises(MeshCueError, match="`point"):
        parsed("mark", point=point)


def test_an_unknown_field_inside_another_is_refused_with_that_ones_fields():
    with pytest.raises(MeshCueError, match=r"Unknown field `calls.0.name`. Valid fields: operation, input\.$"):
        parse(catalogue.operation("batch").input, {"calls": [{"operation": "status", "name": "a"}]})


def test_a_decimal_comma_is_taken_in_any_number_and_text_keeps_its_own():
    assert parsed("compare", tolerance="0,2").tolerance == 0.2
    assert BUILT_IN["print"].overridden({"wall": "1,2"}).limits.wall == 1.2
    mark = parsed("mark", point=[1, "0,125", 3], note="6,5", requirement='{"quantity": "diameter", "value": "6,5"}')
    assert (mark.point, mark.note, mark.requirement.value) == ((1, 0.125, 3), "6,5", 6.5)


def test_a_comma_that_may_part_thousands_is_refused_with_both_meanings():
    with pytest.raises(MeshCueError, match="tolerance=1,250 can mean two things"):
        parsed("compare", tolerance="1,250")


@pytest.mark.parametrize("typed", ["0.2mm", "0,2 MM", '.01"'])
def test_a_number_with_its_unit_is_refused_for_that(typed):
    with pytest.raises(MeshCueError, match="`tolerance` takes a number alone"):
        parsed("compare", tolerance=typed)


def test_flags_take_decimal_commas_and_never_split_one_into_two_coordinates():
    parser = flags.Parser("mark", "")
    flags.add_flags(parser, input_schema(catalogue.operation("mark").input))

    def point(*words):
        return parsed("mark", **parser.parse_args(["--project", "p", "--note", "n", "--point", *words]).fields).point

    assert (point("-1,5", "2", "3,25"), point("-1,5,2")) == ((-1.5, 2, 3.25), (-1, 5, 2))
    with pytest.raises(MeshCueError, match="`point"):
        point("1,5", "2")
