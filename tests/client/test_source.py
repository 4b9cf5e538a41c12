import asyncio
import json
import signal

import psutil
import pytest

from tests.scad_builder import BLOCK, BOX, ENDLESS, write
from tests.servers import eventually, has_ended, refused
from tests.stl_builder import box


@pytest.fixture
def cli(server, project, tmp_path):
    return lambda command, *words, **options: server.cli(command, "--project", project, *words, cwd=tmp_path, **options)


def compilers(process):
    return [child for child in psutil.Process(process).children(recursive=True) if child.name() == "openscad"]


@pytest.fixture
def marked_box(cli, review, tmp_path):
    """Gives a function from parameter values to the verdicts, the hole's centre and the wall's x on that version."""
    write(tmp_path, {"box.scad": BOX})
    model = cli("open", "box.scad")["version"]["model"]
    assert (model["units"], model["up"], model["bounds"]) == ("mm", "z", [[0, 0, 0], [60, 40, 20]])
    hole = review.pin((53.7, 8, 1), requirement={"quantity": "diameter", "value": 4.5, "tolerance": 0.1})
    assert (hole["feature"]["kind"], hole["feature"]["diameter"]) == ("hole", pytest.approx(3.4, abs=0.01))
    review.pin((60, 20, 10), requirement={"quantity": "thickness", "min": 3})
    review.person.submit()

    def change(*values):
        cli("open", *(f"--parameter={value}" for value in values), "box.scad")
        hole, wall = review.agent.marks()["marks"]
        assert hole["carry"]["status"] != "lost"
        places = [round(number, 2) for number in (*hole["feature"]["center"][:2], wall["point"][0])]
        return [mark["requirement"]["verdict"] for mark in (hole, wall)], places

    return change


def test_marks_features_and_requirements_follow_a_parameter_change(marked_box):
    assert marked_box("screw=4,5") == (["pass", "fail"], [52, 8, 60])
    assert marked_box("screw=4.5", "width=80") == (["pass", "fail"], [72, 8, 80])
    assert marked_box("screw=5.5", "width=80", "wall=3") == (["fail", "pass"], [72, 8, 80])


def test_a_mark_follows_a_hole_that_is_resized_and_moved_at_once(marked_box):
    assert marked_box("screw=4.5", "width=80") == (["pass", "fail"], [72, 8, 80])


def test_a_failed_compile_makes_no_version_and_precheck_and_validate_compile_too(cli, server, tmp_path):
    write(tmp_path, {"block.scad": BLOCK + "echo(label);", "bad.scad": "cube(1);\ncubbe();"})
    fault = cli("open", "bad.scad", status=1)["error"]["diagnostics"][0]
    assert fault == {"severity": "error", "file": "bad.scad", "line": 2, "message": "Ignoring unknown module 'cubbe'"}
    assert cli("status", status=1)["error"]["code"] == "NOT_FOUND"
    assert server.cli("precheck", "bad.scad", cwd=tmp_path)["remediation"]["kind"] == "mend_source"
    checked = server.cli("precheck", "--parameter", "label=007", "block.scad", cwd=tmp_path)
    assert (checked["model"]["units"], checked["diagnostics"][0]["message"]) == ("mm", '"007"')
    assert server.cli("validate", "block.scad", cwd=tmp_path)["checks"]


def test_the_server_says_what_to_do_with_code(review):
    with refused("MODEL_FORMAT", saying="meshcue open"):
        review.publish(BLOCK.encode(), "BLOCK.SCAD")


def test_an_old_version_is_fetched_and_branched_from_without_harming_any_file(cli, tmp_path):
    files = {"cad/block.scad": "include <../lib/é.scad>\r\n" + BLOCK, "lib/é.scad": "unused = 1;"}
    write(tmp_path, files)
    first = cli("open", "cad/block.scad", "--parameter", "width=20")["version"]["model"]
    write(tmp_path, {"cad/block.scad": "sphere(1);"})
    (tmp_path / "lib/é.scad").unlink()
    assert cli("source", "--folder", ".", status=1)["error"]["code"] == "CONFLICT"
    (tmp_path / "trap").mkdir()
    (tmp_path / "trap/lib").symlink_to(tmp_path / "lib")
    assert "link" in cli("source", "--folder", "trap", status=1)["error"]["message"]
    assert not [*(tmp_path / "lib").iterdir(), *tmp_path.glob("trap/cad")]
    fetched = cli("source", "--version", "v1", "--folder", "old")
    assert {name: (tmp_path / "old" / name).read_bytes().decode() for name in files} == files
    again = cli("open", "old/cad/block.scad", "--parent", "v1", "--parameters", json.dumps(fetched["values"]))
    assert again["version"]["model"]["sha256"] == first["sha256"]
    assert [file.get("change") for file in cli("source")["files"]] == [None, None]


def test_source_attaches_only_text_from_the_workspace(cli, tmp_path, tmp_path_factory):
    write(tmp_path, {"box.stl": box(), "box.py": "size = 10\n", ".env": "KEY=1", "picture.png": b"\0\1"})
    (tmp_path / "link.py").symlink_to(write(tmp_path_factory.mktemp("private"), {"key.py": "KEY=1"}))
    for name in (".env", "picture.png", "link.py"):
        assert cli("open", "box.stl", "--source", name, status=1)["error"]["code"] == "INVALID_INPUT"
    cli("open", "box.stl", "--source", "box.py")
    assert cli("source")["listing"] == {"path": "box.py", "text": "size = 10\n"}


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGKILL])
def test_the_compiler_ends_with_the_command(server, tmp_path, sent):
    with server.spawn("precheck", write(tmp_path, {"slow.scad": ENDLESS})) as process:
        eventually(lambda: len(psutil.Process(process.pid).children()) == 2)
        compiler = eventually(lambda: compilers(process.pid))[0]
        process.send_signal(sent)
        process.wait(20)
    assert eventually(lambda: has_ended(compiler))


def test_over_mcp_a_compile_reports_progress_becomes_a_job_and_can_be_cancelled(server, project, tmp_path):
    write(tmp_path, {"slow.scad": ENDLESS, "block.scad": BLOCK})

    async def scenario():
        async with server.mcp(cwd=tmp_path) as client:

            async def call(name, **fields):
                return json.loads((await client.call_tool(name, fields)).content[0].text)

            def running():
                return [found for found in compilers(None) if found.cwd() == str(tmp_path)]

            compiling = asyncio.Event()

            async def progress(step, total, message):
                if message.startswith("Compiling slow.scad"):
                    compiling.set()

            slow = asyncio.create_task(client.call_tool("precheck", {"file": "slow.scad"}, progress_callback=progress))
            await asyncio.wait_for(compiling.wait(), 30)
            compiler = running()[0]
            slow.cancel()
            await asyncio.to_thread(eventually, lambda: has_ended(compiler))

            job = (await call("open", project=project, file="slow.scad", background=True))["job"]["id"]
            assert (await call("job", job=job, timeout=0.2))["job"]["status"] == "running"
            cancelled = await call("batch", calls=[{"operation": "cancel", "input": {"job": job}}])
            assert cancelled["results"][0]["answer"]["job"]["error"]["code"] == "CANCELLED"
            assert not running()

            fields = {"project": project, "file": "block.scad", "parameters": {"width": 30}, "background": True}
            done = await call("job", job=(await call("open", **fields))["job"]["id"], timeout=40)
            assert done["job"]["answer"]["version"]["model"]["bounds"][1] == [30, 2, 3]
            await call("batch", project=project, calls=[{"operation": "source", "input": {"folder": "copy"}}])

    asyncio.run(scenario())
    assert (tmp_path / "copy/block.scad").read_text() == BLOCK


def test_replacing_one_design_keeps_the_values_of_the_other(server, project, tmp_path):
    def publish(*words):
        server.cli("open", "--project", project, "--no-browser", *words, cwd=tmp_path)
        return server.local.source(project=project)

    write(tmp_path, {"box.scad": "w = 1;\ncube(w);", "lid.scad": "h = 1;\ncube([1, 1, h]);"})
    publish("box.scad", "lid.scad", "--parameter", "w=8", "--parameter", "h=3")
    source = publish("lid.scad", "--replace")
    assert source["values"] == {"w": 8}
    assert source["value_changes"] == [{"name": "h", "before": 3, "after": 1}]
    assert publish("lid.scad", "--replace")["version"] == "v2"
