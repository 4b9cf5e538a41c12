"""What a worker keeps of the artifacts that it has loaded."""

import weakref

from models3d.tasks import scenes
from tests.cad_builder import box
from tests.designs.building import write_stl
from tests.revisions.storing import side


def test_a_scene_that_lost_its_place_is_freed_unless_it_is_in_use_and_then_is_not_loaded_twice(tmp_path, monkeypatch):
    monkeypatch.setattr(scenes, "_BUDGET_BYTES", 1)
    first, second = (side(write_stl(tmp_path / f"{size}.stl", box(size, 1.25, 1)))[0].artifact for size in (2, 3))
    held, dropped = scenes.warm(first), weakref.ref(scenes.warm(second))
    assert scenes.warm(first) is held
    assert dropped() is None
