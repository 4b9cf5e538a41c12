import pytest

from reviews.people.look_alikes import in_reading_order, look_alike


@pytest.mark.parametrize(
    "disguise",
    [
        "ALICE  HOLM",
        "AIice Holm",
        "A1ice H0lm",
        "Alice Holrn",
        "Alice Holm.",
        "Ålíce Holm",
        "\u0410li\u0441\u0435 \u041d\u043elm",  # Cyrillic
        "\u0391LI\u03f9\u0395 \u0397\u039fL\u039c",  # Greek
        "\uff21lice \U0001d407olm",  # full-width, and mathematical bold
        "Ali\u200bce\u00a0Holm\u3164",  # invisible
    ],
)
def test_a_disguised_name_is_recognised(disguise):
    assert look_alike(disguise, "Alice Holm")


@pytest.mark.parametrize(("name", "other"), [("Нина", "нина"), ("Нина", "H\u0438\u043da"), ("力石", "カ石")])
def test_names_in_other_scripts_are_recognised_too(name, other):
    assert look_alike(name, other)


@pytest.mark.parametrize(
    ("name", "other"), [("Alice", "Alicia"), ("Ann", "Anna"), ("李明", "李朋"), ("Ada 2", "Ada 3")]
)
def test_different_names_stay_apart(name, other):
    assert not look_alike(name, other)


def test_a_name_cannot_be_shown_backwards():
    assert in_reading_order("\u202eecilA") == "ecilA"
