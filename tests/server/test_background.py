import threading

from models3d.workers import background


def test_background_work_waits_for_a_task_to_end(monkeypatch):
    monkeypatch.setattr(background, "_RIGHT_OF_WAY_SECONDS", 600)
    done = threading.Event()
    with background.held_back():
        background.start(done.set)
        assert not done.wait(0.1)
    assert done.wait(30)


def test_a_task_can_wait_for_background_work():
    done = threading.Event()
    with background.held_back():
        background.start(done.set)
        assert done.wait(30)
