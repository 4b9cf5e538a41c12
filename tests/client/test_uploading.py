from pathlib import Path

from meshcue.client.uploading import typed_path


def test_a_path_is_taken_as_people_paste_it(tmp_path):
    model = tmp_path / "支架 #2.stl"
    for typed in (f'"{model}"', f"'{model}' ", f"{model}\n", model.as_uri()):
        assert typed_path(typed) == model


def test_a_file_with_that_very_name_comes_first(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("'a.stl'").touch()
    assert typed_path("'a.stl'") == Path("'a.stl'")


def test_a_tilde_that_names_no_user_is_part_of_the_name():
    assert typed_path("~$lid.stl") == Path("~$lid.stl")
    assert typed_path("~/lid.stl") == Path.home() / "lid.stl"
