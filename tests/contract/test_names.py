import random

import pytest

from meshcue.contract.names import label_of, number_of, slug


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("Phone stand", "phone-stand"),
        ("  phone_STAND ", "phone-stand"),
        ("projects/sample", "projects-sample"),
        ("支架", "支架"),
        ("M3.5 nut", "m3.5-nut"),
        ("M35 nut", "m35-nut"),
        ("Cafe\u0301", "café"),
        ("ब्रैकेट", "ब्रैकेट"),
        ("../..", ""),
    ],
)
def test_a_name_has_one_slug(typed, expected):
    assert slug(typed) == expected


def test_a_slug_is_its_own_slug():
    generator = random.Random(1)
    for _ in range(3_000):
        name = "".join(chr(generator.randrange(32, 0x2600)) for _ in range(6))
        assert slug(slug(name)) == slug(name)


def test_labels_count_like_spreadsheet_columns():
    assert [label_of(number) for number in (1, 26, 27, 52, 703)] == ["A", "Z", "AA", "AZ", "AAA"]
    assert all(number_of(label_of(number)) == number for number in range(1, 1_000))
