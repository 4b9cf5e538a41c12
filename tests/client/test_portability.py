"""What Windows needs, as far as it can be seen from another system."""

import io
import json
import subprocess

import pytest

from meshcue import qr_codes
from meshcue.client import saving
from meshcue.client.program import for_windows


@pytest.mark.parametrize(
    ("offered", "written"),
    [
        ("lid-rev 2: thin?.stl", "lid-rev 2_ thin_.stl"),
        ("nul.stl", "_nul.stl"),
        ("COM1", "_COM1"),
        ("console.stl", "console.stl"),
        ("支架.step. ", "支架.step"),
        ("..\\..\\up.stl", "up.stl"),
        ("../ ..", "download"),
    ],
)
def test_a_download_gets_a_name_that_every_system_takes(tmp_path, offered, written):
    assert saving.write(io.BytesIO(b"solid"), offered, tmp_path) == tmp_path / written


def test_a_command_for_windows_keeps_its_paths_in_git_bash():
    arguments = ["--home=C:\\Users\\Zoë\\meshcue", "--workspace=D:\\R&D parts", "--workspace=E:\\", '--owner=a "b"']
    line = for_windows(["C:\\Python\\python.exe", *arguments])
    printed = subprocess.check_output(["sh", "-c", f"printf '%s\\n' {line}"], encoding="utf-8")
    assert printed.splitlines() == ["C:/Python/python.exe", *arguments]


@pytest.mark.parametrize(("encoding", "is_drawn"), [("utf-8", True), ("cp437", True), ("cp1252", False)])
def test_a_qr_code_is_drawn_whole_or_not_at_all(encoding, is_drawn):
    terminal = io.TextIOWrapper(io.BytesIO(), encoding, errors="backslashreplace")
    qr_codes.show("http://127.0.0.1/", terminal)
    shown = terminal.buffer.getvalue().decode(encoding)
    assert ("█" in shown, bool(shown)) == (is_drawn, is_drawn)


def test_a_token_file_may_come_from_powershell(server, agent, tmp_path):
    (tmp_path / "token").write_bytes(f"{agent.token}\r\n".encode("utf-16"))
    answer = server.cli("inspect", "--url", server.url, "--token-file", tmp_path / "token")
    assert "designer" in json.dumps(answer["caller"])
