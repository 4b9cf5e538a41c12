import json
import sys
import threading
from contextlib import contextmanager
from queue import Queue

import pytest

from meshcue.client.watching.rebuilding import Outputs
from tests.scad_builder import BLOCK, write
from tests.servers import eventually
from tests.stl_builder import box


@contextmanager
def watching(server, project, folder, *words, **env):
    """Gives a function that waits for the next line that `watch` prints."""
    lines = Queue()
    with server.spawn("watch", "--project", project, *words, cwd=folder, **env) as process:
        reader = threading.Thread(target=lambda: [lines.put(json.loads(line)) for line in process.stdout])
        reader.start()
        try:
            yield lambda: lines.get(timeout=60)
        finally:
            process.terminate()
            reader.join()


def width_of(answer):
    return answer["version"]["model"]["bounds"][1][0]


def test_every_kind_of_save_is_published_and_errors_reach_the_page(server, review, tmp_path):
    main = write(tmp_path, {"block.scad": "include <sizes.scad>\ncube(w);", "sizes.scad": "w = 1;"})
    with watching(server, review.project, tmp_path, main) as printed:
        assert printed()["watching"] == ["block.scad", "sizes.scad"]
        write(tmp_path, {"sizes.tmp": "w = 2;"}).replace(tmp_path / "sizes.scad")
        assert width_of(printed()) == 2
        main.write_text("include <new/deep/later.scad>\ncube(w);")
        assert "later.scad" in printed()["error"]["message"]
        watcher = eventually(lambda: (found := review.person.build_status()["watcher"]).get("error") and found)
        assert (watcher["version"], watcher["error"]["diagnostics"][0]["line"]) == ("v2", 1)
        write(tmp_path, {"new/deep/later.scad": "w = 3;"})
        assert width_of(printed()) == 3
        assert review.person.build_status()["watcher"]["status"] == "idle"
        main.write_text("for (a = [0:9000], b = [0:9000], c = [0:9000]) if (a < 0) cube(1);")
        eventually(lambda: review.person.build_status()["watcher"]["status"] == "building")
        main.write_text("cube(4);")
        assert width_of(printed()) == 4
    assert [version["name"] for version in review.person.status()["versions"]] == ["v1", "v4"]
    assert "watcher" not in review.person.build_status()


def test_proposals_are_previewed_or_say_why_not(server, review, tmp_path):
    def outcome(**values):
        review.person.propose(values=values)
        return eventually(lambda: (found := review.person.build_status()["proposal"])["status"] != "building" and found)

    main = write(tmp_path, {"block.scad": BLOCK + 'assert(width != 13);\nif (label != "a") import(label);'})
    write(tmp_path, {"other.stl": box()})
    with watching(server, review.project, tmp_path, main) as printed:
        printed()
        assert width_of(review.person.scene(version=outcome(width=25)["preview"])) == 25
        assert "Assertion" in outcome(width=13)["error"]["message"]
        assert "names a file" in outcome(label="other.stl")["error"]["message"]
        assert review.person.build_status()["watcher"]["status"] == "idle"
    assert review.person.status()["active"] == "v1"
    assert main.read_text().startswith(BLOCK)


@pytest.mark.parametrize(("last_line", "status"), [("", "idle"), ("cubbe();", "failed")])
def test_a_watcher_goes_on_as_it_stood_when_another_stops(server, review, tmp_path, last_line, status):
    main = write(tmp_path, {"block.scad": BLOCK})
    with watching(server, review.project, tmp_path, main) as printed:
        printed()
        with watching(server, review.project, tmp_path, main) as other_printed:
            other_printed()
            write(tmp_path, {"block.tmp": f"{BLOCK}\n{last_line}"}).replace(main)
            printed(), other_printed()
        assert eventually(lambda: review.person.build_status().get("watcher", {}).get("status") == status)
        if status == "idle":
            review.person.propose(values={"width": 25})
            preview = eventually(lambda: review.person.build_status()["proposal"].get("preview"))
            assert width_of(review.person.scene(version=preview)) == 25
    assert "watcher" not in review.person.build_status()


def test_values_proposed_while_the_code_is_broken_are_previewed_once_it_is_mended(server, review, tmp_path):
    main = write(tmp_path, {"block.scad": BLOCK})
    with watching(server, review.project, tmp_path, main) as printed:
        printed()
        write(tmp_path, {"block.tmp": BLOCK + "cubbe();"}).replace(main)
        eventually(lambda: review.person.build_status()["watcher"]["status"] == "failed")
        assert review.person.propose(values={"width": 25})["proposal"]["status"] == "no_watcher"
        write(tmp_path, {"block.tmp": BLOCK}).replace(main)
        preview = eventually(lambda: review.person.build_status()["proposal"].get("preview"))
    assert width_of(review.person.scene(version=preview)) == 25


def test_any_format_is_watched_with_its_sidecars_and_half_a_file_makes_no_version(server, project, tmp_path):
    write(tmp_path, {"a.obj": "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", "b.stl": box()})
    with watching(server, project, tmp_path, "a.obj", "b.stl") as printed:
        assert "sidecars" not in printed()
        write(tmp_path, {"a.mtl": "newmtl m\nKd 1 0 0\n"})
        assert printed()["sidecars"] == ["a.mtl"]
        with (tmp_path / "b.stl").open("wb", buffering=0) as file:
            file.write(box(20)[:300])
            assert printed()["error"]["code"] == "MODEL_FORMAT"
            file.write(box(20)[300:])
        assert printed()["version"]["name"] == "v3"


def test_a_command_runs_at_each_save_and_not_at_its_own_output(server, project, tmp_path):
    script = "open('runs.txt', 'a').write('x')\nopen('a.obj', 'w').write('v 0 0 0\\nv %s 0 0\\nv 0 1 0\\nf 1 2 3')\n"
    write(tmp_path, {"make.py": script % 1, "runs.txt": ""})
    words = ("a.obj", "--run", f"'{sys.executable}' make.py", "--source", "make.py", "--on", "runs.txt")
    with watching(server, project, tmp_path, *words) as printed:
        assert width_of(printed()) == 1
        write(tmp_path, {"make.py": "\n1 / 0"})
        fault = printed()["error"]["diagnostics"][0]
        assert (fault["file"], fault["line"]) == ("make.py", 2)
        write(tmp_path, {"make.py": script % 2})
        assert width_of(answer := printed()) == 2
        assert "NOT_REBUILT" not in str(answer["notices"])
    assert len((tmp_path / "runs.txt").read_text()) <= 6
    assert server.local.source(project=project)["listing"]["edits"][0]["line"] == 2


def test_a_command_that_writes_elsewhere_is_noticed_and_the_page_learns_no_folders(server, review, tmp_path):
    write(tmp_path, {"old.stl": box(), "make.sh": "cp old.stl new.stl"})
    with watching(server, review.project, tmp_path, "old.stl", "--run", "sh make.sh") as printed:
        assert "NOT_REBUILT" in [notice["code"] for notice in printed()["notices"]]
        write(tmp_path, {"make.tmp": "rm -f old.stl"}).replace(tmp_path / "make.sh")
        assert str(tmp_path) in printed()["error"]["message"]
        error = eventually(lambda: review.person.build_status()["watcher"].get("error"))
    assert error["message"].startswith("old.stl: ")
    assert str(tmp_path) not in str(error)


def test_saves_during_several_slow_runs_are_not_taken_for_the_commands_output():
    outputs = Outputs({"script", "log"})
    outputs.among({"log"}, succeeded=True)
    assert [outputs.among({"script", "log"}, succeeded=True) for _ in range(5)] == [set(), *[{"log"}] * 4]


def test_a_save_made_while_the_server_is_down_is_published_when_it_is_back(own_server, project, tmp_path):
    server, main = own_server(), write(tmp_path, {"work/block.scad": "cube(1);"})
    with watching(server, project, main.parent, main) as printed:
        printed()
        server.stop()
        main.write_text("cube(2);")
        assert printed()["error"]["code"] == "SERVER_UNAVAILABLE"
        server.start(server.port)
        assert width_of(printed()) == 2
