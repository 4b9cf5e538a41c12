import json
import re
import shlex
import subprocess
from contextlib import closing
from importlib import import_module
from types import SimpleNamespace

import pytest
from OCP.BRepPrimAPI import BRepPrimAPI_MakeSphere
from OCP.gp import gp_Pnt

from meshcue.client import subcommands
from meshcue.commands import COMMANDS
from meshcue.contract import catalogue
from meshcue.contract.errors import MeshCueError
from models3d.geometry.brep.authoring import Document
from tests import cad_builder
from tests.docs.examples import ONLY_PARSED, STAGED
from tests.docs.pages import BLOCKS, EXAMPLES, PAGES, ROOT
from tests.docs.stage import Stage
from tests.servers import Server
from tests.webhooks.receiver import Receiver


@pytest.fixture(scope="module")
def samples(tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    plates = [folder / f"plate{number}.step" for number in range(3)]
    for path, diameter in zip(plates, (5, 6, 6.6), strict=True):
        plate = cad_builder.cut(cad_builder.box(40, 30, 6), cad_builder.cylinder(diameter, 6, (10, 20, 0)))
        cad_builder.write_step(path, plate, "plate")
    holes = [cad_builder.cylinder(2, 2, (x, -7, 8)) for x in (-7, 7)]
    box = Document()
    parts = [
        box.part("base", cad_builder.box(24, 24, 7, (-12, -12, 0))),
        box.part("lid", cad_builder.cut(cad_builder.box(24, 24, 2, (-12, -12, 8)), *holes)),
        box.part("knob", BRepPrimAPI_MakeSphere(gp_Pnt(0, 0, 12.5), 2.5).Shape()),
    ]
    box.assembly("box", [(part, cad_builder.moved()) for part in parts])
    box.write_step(folder / "box.step")
    return SimpleNamespace(plates=plates, plate_bounds=((0, 0, 0), (40, 30, 6)), knob_box=folder / "box.step")


@pytest.fixture(scope="module")
def cast(tmp_path_factory):
    """A server of their own, as their projects have fixed names; its administrator; and a webhook receiver."""
    with closing(Receiver().up()) as receiver:
        server = Server(tmp_path_factory.mktemp("home")).start()
        try:
            yield server, server.rest("owner", "--admin"), receiver
        finally:
            server.stop()


def test_every_example_is_known():
    assert set(EXAMPLES) - {*STAGED, *ONLY_PARSED} == set(), "add these to tests/docs/examples.py"
    assert {*STAGED, *ONLY_PARSED} - set(EXAMPLES) == set(), "these are no longer in the manual"
    assert [block.name for block in BLOCKS if not block.language] == [], "name these blocks' language, or `text`"


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name in STAGED])
def test_an_example_runs(name, tmp_path, cast, samples):
    server, person, receiver = cast
    stage = Stage((name, EXAMPLES[name]), tmp_path, server, person, samples, receiver)
    try:
        STAGED[name](stage)
        stage.run()
    finally:
        for project in person.projects()["projects"]:
            person.delete_project(project=project["name"], confirm=project["name"])


def parser_of(command):
    if command in COMMANDS:
        return import_module(f"meshcue.commands.{command}").parser()
    assert command in catalogue.NAMES, f"there is no command {command}"
    return subcommands.parser_of(command)


def calls_in(script):
    """The words after each `meshcue`."""
    for line in script.replace("\\\n", " ").splitlines():
        lexer = shlex.shlex(line, posix=True, punctuation_chars=True)
        lexer.whitespace_split = True
        commands = [[]]
        for word in lexer:
            commands.append([]) if set(word) <= set(lexer.punctuation_chars) else commands[-1].append(word)
        yield from (words[words.index("meshcue") + 1 :] for words in commands if "meshcue" in words[:-1])


@pytest.mark.parametrize("name", [name for name in EXAMPLES if name in ONLY_PARSED])
def test_an_example_that_cannot_run_names_real_commands_and_files(name):
    subprocess.run(["bash", "-n"], input=EXAMPLES[name], encoding="utf-8", check=True)
    for command, *words in calls_in(EXAMPLES[name]):
        parser_of(command).parse_args(words)
    paths = re.findall(r"(?<![\w/])(?:scripts|tests|\.ci)/[\w/.-]+", EXAMPLES[name])
    assert [path for path in paths if not (ROOT / path).exists()] == []


def test_a_wrong_flag_is_noticed():
    (call,) = calls_in("url=$(A=1 meshcue status --project 'a b' --colour | jq .url)  # meshcue stop")
    with pytest.raises(MeshCueError, match="--colour"):
        parser_of(call[0]).parse_args(call[1:])


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.path.name)
def test_commands_in_the_text_have_those_flags(page):
    for command, rest in set(re.findall(r"`meshcue ([a-z_]+)([^`]*)`", page.prose)):
        assert set(re.findall(r"--[a-z-]+", rest)) - set(parser_of(command).options()) == set(), command


def test_json_and_python_examples_are_well_formed():
    for block in BLOCKS:
        if block.language == "json":
            json.loads(block.text)
        if block.language == "python":
            compile(block.text, block.name, "exec")
