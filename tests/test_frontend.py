import os
import subprocess
from pathlib import Path

from tests.servers import BIN


def test_the_pages_unit_tests_pass():
    frontend = Path(__file__).parents[1] / "frontend"
    env = os.environ | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run([BIN / "npm", "test"], cwd=frontend, env=env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
