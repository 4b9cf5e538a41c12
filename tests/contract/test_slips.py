import pytest

from meshcue.contract import catalogue
from meshcue.contract.errors import MeshCueError
from meshcue.contract.operation import parse


def parsed(name, **fields):
    return parse(catalogue.operation(name).input, {"project": "p"} | fields)


@pytest.mark.parametrize("point", ["[1, -2, 3.5]", "1,-2,3.5", "(1 -2 3.5)", {"x": 1, "y": -2, "z": 3.5}])
def test_a_point_is_taken_however_it_is_written(point):
    assert parsed("mark", point=point, note="[1]").point == (1, -2, 3.5)
    assert parsed("mark", point=point, note="[1]").note == "[1]"


@pytest.mark.parametrize("calls", ['[{"operation": "status"}]', '{"operation": "status"}', {"operation": "status"}])
def test_a_list_may_be_json_text_or_one_bare_item(calls):
    assert [call.operation for call in parsed("batch", calls=calls).calls] == ["status"]


@pytest.mark.parametrize("point", ["1,5 2,5 3,5", "[1, 2", "here", 3])
def test_what_is_no_point_is_still_refused(point):
    with pytest.raises(MeshCueError, match="`point"):
        parsed("mark", point=point)


def test_an_unknown_field_inside_another_is_refused_with_that_ones_fields():
    with pytest.raises(MeshCueError, match=r"Unknown field `calls.0.name`. Valid fields: operation, input\.$"):
        parse(catalogue.operation("batch").input, {"calls": [{"operation": "status", "name": "a"}]})
