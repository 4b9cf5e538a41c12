import os

from models3d import store


def test_pruning_drops_the_files_used_longest_ago(tmp_path, monkeypatch):
    monkeypatch.setenv("MESHCUE_HOME", str(tmp_path))
    for age, name in enumerate("abcde"):
        with store.writing(f"pictures/{name}") as file:
            file.write(bytes(10))
        os.utime(store.path(f"pictures/{name}"), (100 - age, 100 - age))
    store.prune("pictures/a", most_bytes=45, most_files=10)
    assert sorted(file.key[-1] for file in store.listing()) == list("abcd")
    store.touch("pictures/d")
    store.prune("pictures/a", most_bytes=45, most_files=2)
    assert sorted(file.key[-1] for file in store.listing()) == list("ad")
