import os
import shlex
import subprocess
import sys

import pytest
from pytest import approx

from meshcue.client import flags, subcommands
from meshcue.client.desktop_client import DesktopClient
from meshcue.contract import catalogue
from meshcue.contract.operation import parse
from tests.servers import BIN, eventually
from tests.stl_builder import box


@pytest.fixture
def model(tmp_path):
    path = tmp_path / "my böx.STL"
    path.write_bytes(box())
    return path


def test_the_whole_loop_runs_on_the_command_line(server, person, project, model):
    reviewer = {"MESHCUE_URL": server.url, "MESHCUE_TOKEN": person.token}
    named = ("--project", project)
    assert server.cli("precheck", "--file", model.name, cwd=model.parent)["verdict"] == "ok"
    assert server.cli("open", *named, "--file", model, "--no-browser", "--agent-name", "Shell")["active"] == "v1"
    assert server.cli("wait", *named, "--timeout", "0.1")["submission"] is None
    for point in (["-1,2,3"], ["-1", "2", "3"], ["[-1e0, 2, 3]"]):
        mark = server.cli("mark", *named, "--point", *point, "--note", "<b>flatter</b> 平", **reviewer)["mark"]
        assert (mark["point"], mark["part"]) == (approx([0, 2, 3]), "my böx")
    server.cli("submit", *named, "--go-ahead", **reviewer)
    assert server.cli("wait", *named)["submission"]["go_ahead"] is True
    assert server.cli("read", *named)["submission"]["marks"][2]["note"] == "<b>flatter</b> 平"
    assert server.cli("echo", *named, "--summary", "Flatten A to C")["submission"]["status"] == "echoed"
    model.write_bytes(box(9))
    assert server.cli("open", *named, model, "--no-activate")["version"]["name"] == "v2"
    assert (
        server.cli("retain", *named, "--keep", "1", "--owner", "other", status=1)["error"]["code"] == "RESUME_REQUIRED"
    )


@pytest.mark.parametrize(
    ("words", "code", "saying"),
    [
        (["statsu"], "INVALID_INPUT", "status"),
        (["status"], "INVALID_INPUT", "--project"),
        (["status", "--project", "x", "--colour", "red"], "INVALID_INPUT", "--offset"),
        (["status", "--project", ".."], "INVALID_INPUT", "letter"),
        (["open", "--project", "x", "missing.stl"], "FILE_UNREADABLE", "missing.stl"),
        (["open", "--project", "x", "."], "FILE_UNREADABLE", "folder"),
        (["inspect", "--url", "ftp://x"], "INVALID_INPUT", "address"),
    ],
)
def test_a_mistake_is_a_json_error_that_names_its_cause(server, words, code, saying):
    error = server.cli(*words, status=1)["error"]
    assert error["code"] == code
    assert saying in error["message"] + error["next"]


def test_the_local_token_goes_to_no_named_server(server):
    assert server.cli("inspect", status=1, MESHCUE_URL=server.url)["error"]["code"] == "UNAUTHENTICATED"


def test_a_file_past_the_limit_is_rejected_without_being_read(server, tmp_path):
    with (tmp_path / "huge.stl").open("wb") as file:
        file.truncate(2**31)
    assert server.cli("precheck", tmp_path / "huge.stl")["error"]["code"] == "MODEL_LIMIT"


def test_sidecars_are_sent_and_listed_and_pages_are_gathered(server, project, tmp_path):
    objects = "".join(f"o part{number}\nusemtl red\nf 1 2 3\n" for number in range(5_003))
    (tmp_path / "many.obj").write_text(f"mtllib looks/many.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\n{objects}")
    (tmp_path / "looks").mkdir()
    (tmp_path / "looks" / "many.mtl").write_text("newmtl red\nKd 1 0 0\n")
    assert server.cli("open", "--project", project, tmp_path / "many.obj")["sidecars"] == ["looks/many.mtl"]
    answer = server.cli("describe", "--project", project)
    assert [part["id"] for part in answer["parts"]] == list(range(5_003))
    assert ("more" in answer, answer["parts"][-1]["color"]) == (False, "#FF0000")


def test_the_browser_opens_only_when_no_page_shows_the_project(server, review, agent, tmp_path):
    review.publish()
    opened, script = tmp_path / "opened", tmp_path / "browser"
    script.write_text(f'#!/bin/sh\necho noise\necho "$1" >> "{opened}"\n')
    script.chmod(0o700)
    settings = {"BROWSER": str(script), "MESHCUE_TOKEN": agent.token}
    with review.guest().socket(review.project):
        eventually(lambda: review.agent.status()["present"])
        server.cli("open", "--project", review.project, **settings)
    eventually(lambda: not review.agent.status()["present"])
    server.cli("open", "--project", review.project, "--no-browser", **settings)
    url = server.cli("open", "--project", review.project, **settings)["url"]
    assert eventually(lambda: opened.exists() and opened.read_text()).split() == [url]


def test_a_terminal_gets_words_and_a_note_cannot_steer_it(server, review):
    review.publish()
    review.send(note="red \x1b[31m alert")
    ours, theirs = os.openpty()
    subprocess.run([BIN / "meshcue", "read", "--project", review.project], env=server.env, stdout=theirs, check=True)
    shown = os.read(ours, 65_536).decode()
    assert "red \\x1b[31m alert" in shown
    assert "{" not in shown


def test_a_terminal_gets_the_faults_of_a_report_and_its_verdict_last(server, tmp_path):
    (tmp_path / "tiny.stl").write_bytes(box(0.5))
    ours, theirs = os.openpty()
    command = [BIN / "meshcue", "validate", tmp_path / "tiny.stl", "--units", "mm"]
    subprocess.run(command, env=server.env, stdout=theirs, check=True)
    lines = os.read(ours, 65_536).decode().splitlines()
    assert any(line.startswith("fail PRN-001") and "(limit 0.8 mm)" in line for line in lines), lines
    assert lines[-1].startswith("Verdict: fail (print).")
    assert not any(line.startswith("pass") for line in lines)


def test_help_describes_the_fields_that_a_call_loads_without_descriptions():
    shown = subprocess.run([BIN / "meshcue", "status", "-h"], capture_output=True, text=True, check=True).stdout
    assert "The project's name." in shown


def test_every_operation_has_help_and_the_client_loads_no_server_code():
    script = (
        "import contextlib, sys, meshcue.cli as cli, meshcue.client.uploading, meshcue.client.desktop\n"
        f"for words in [['--help'], *([name, '--help'] for name in {catalogue.NAMES})]:\n"
        "    sys.argv[1:] = words\n"
        "    with contextlib.suppress(SystemExit): cli.main()\n"
        "print('loaded:', {'django', 'numpy', 'OCP', 'mcp', 'models3d'} & set(sys.modules))"
    )
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert all(f"usage: meshcue {name} " in output for name in catalogue.NAMES)
    assert output.endswith("loaded: set()\n")


@pytest.mark.parametrize(
    ("typed", "offered"), [("sta", "status"), ("open --res", "--resume"), ("open --units m", "mm m")]
)
def test_bash_completes_commands_flags_and_values(server, typed, offered):
    script = (
        f'eval "$("{BIN}/meshcue" completion bash)"; COMP_WORDS=(meshcue {typed}); '
        'COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _meshcue; echo "${COMPREPLY[*]}"'
    )
    assert subprocess.check_output(["bash", "-c", script], env=server.env, text=True).strip() == offered


@pytest.mark.parametrize("operation", catalogue.operations(), ids=catalogue.NAMES)
def test_the_example_in_each_help_text_is_a_valid_call(operation):
    parser = subcommands.parser_of(operation.name)
    arguments = parser.parse_args(shlex.split(flags.example_command(operation))[2:]).fields
    assert parse(DesktopClient.input(operation.name), arguments).model_fields_set >= set(operation.example)
