import re
import subprocess
import sys
from pathlib import Path

from meshcue.contract import catalogue
from meshcue.contract.errors import Code
from meshcue.contract.guide import INSTRUCTIONS
from meshcue.generated import plugin, reference
from tests.servers import Folder


def test_the_check_names_a_changed_file_and_writes_nothing(tmp_path):
    def write_docs(*words):
        command = [sys.executable, Path(__file__).parents[1] / "manage.py", "write_docs", "--root", tmp_path, *words]
        return subprocess.run(command, env=Folder(tmp_path / "home").env, capture_output=True, text=True)

    assert write_docs().returncode == 0
    assert write_docs("--check").returncode == 0
    (tmp_path / "docs" / "operations.md").write_text("edited")
    checked = write_docs("--check")
    assert checked.returncode == 1
    assert "Stale: docs/operations.md. " in checked.stderr
    assert (tmp_path / "docs" / "operations.md").read_text() == "edited"


def test_the_reference_has_every_field_and_code_and_no_dead_link():
    page = reference.page()
    sections = dict(section.split("\n", 1) for section in page.split("\n## ")[1:])
    for operation in catalogue.operations():
        for name in (*operation.input.model_fields, *operation.answer.model_fields):
            assert f"| `{name}` |" in sections[operation.name]
    assert all(f"| `{code}` |" in sections["Error codes"] for code in Code)
    assert "| One file | 1 GiB |" in sections["Limits"]
    anchors = {heading.lower().replace(" ", "-") for heading in re.findall(r"^#+ (.*)", page, re.MULTILINE)}
    assert set(re.findall(r"\]\(#(.*?)\)", page)) <= anchors


def test_no_two_messages_share_a_name():
    # pydantic would tell them apart by their modules' paths, in the reference and in clients made from the schema.
    assert "meshcue__contract" not in reference.page()


def test_the_skill_says_what_the_server_says():
    _, front, body = plugin.skill().split("---\n", 2)
    assert list(dict(line.split(": ") for line in front.splitlines())) == ["name", "description"]
    assert " ".join(INSTRUCTIONS.split()) in " ".join(body.split())
