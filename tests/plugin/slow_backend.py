"""A build backend that stands in for the downloads. It ends when the test says so, and borrows the test's packages."""

import os
import time
import zipfile
from pathlib import Path


def build_wheel(wheel_directory, config_settings=None, metadata_directory=None):
    gate = Path(os.environ["INSTALL_GATE"])
    with gate.with_name("builds").open("a") as builds:
        builds.write("x")
    deadline = time.monotonic() + 120
    while not gate.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    if complaint := gate.read_text():
        raise SystemExit(complaint)
    name = "meshcue-0-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        wheel.writestr("borrowed.pth", os.environ["BORROWED_PATHS"])
        for file, text in {
            "METADATA": "Metadata-Version: 2.1\nName: meshcue\nVersion: 0\n",
            "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
            "entry_points.txt": "[console_scripts]\nmeshcue-mcp = meshcue.client.mcp:main\n",
            "RECORD": "",
        }.items():
            wheel.writestr(f"meshcue-0.dist-info/{file}", text)
    return name
