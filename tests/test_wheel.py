import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.servers import BIN, Browser

ROOT = Path(__file__).parent.parent


@pytest.mark.timeout(900)
def test_the_demo_runs_from_a_wheel_in_an_empty_environment_without_node(tmp_path):
    source = tmp_path / "source"
    ignored = shutil.ignore_patterns(".venv", ".git", ".*_cache", "node_modules", "static", "__pycache__")
    shutil.copytree(ROOT, source, ignore=ignored)
    # Only what npm needs to run a script, so that no Node of this machine is found.
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "sh").symlink_to(shutil.which("sh"))
    inherited = {name: value for name, value in os.environ.items() if not name.startswith(("MESHCUE_", "PYTHONPATH"))}
    env = inherited | {"PATH": str(tmp_path / "bin"), "MESHCUE_HOME": str(tmp_path / "home")}

    def run(*command):
        return subprocess.run(command, env=env, cwd=tmp_path, check=True, stdout=subprocess.PIPE).stdout

    run(BIN / "uv", "build", "--quiet", "--python", sys.executable, "--wheel", "--out-dir", "dist", source)
    shutil.rmtree(source)
    run(BIN / "uv", "venv", "--quiet", "--python", sys.executable, "empty")
    wheel = next((tmp_path / "dist").glob("*.whl"))
    run(BIN / "uv", "pip", "install", "--quiet", "--python", "empty", "--constraint", ROOT / "requirements.lock", wheel)
    meshcue = tmp_path / "empty" / "bin" / "meshcue"
    try:
        demo = json.loads(run(meshcue, "demo", "--no-browser"))
        assert demo["version"]["model"]["part_count"] > 3
        origin, port = re.match(r"http://127.0.0.1:(\d+)", demo["url"]).group(0, 1)
        browser = Browser(SimpleNamespace(url=origin, port=int(port)))
        page = browser.raw("GET", browser.join(demo["url"]).headers["Location"]).body.decode()
        assets = re.findall(r'"(/static/[^"]+)"', page)
        assert any(asset.endswith(".js") for asset in assets)
        assert {browser.raw("GET", asset).status for asset in assets} == {200}
        assert browser.mark(project="demo", point=[0, 0, 0])["mark"]["label"] == "C"
    finally:
        run(meshcue, "stop", "--force")
